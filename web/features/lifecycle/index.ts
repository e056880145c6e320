import type { WebFeature } from '../../slots/feature.ts'

const changes = (): Promise<typeof import('./change-dialogs.tsx')> => import('./change-dialogs.tsx')
const wholeTopic = (): Promise<typeof import('./whole-topic-dialogs.tsx')> =>
  import('./whole-topic-dialogs.tsx')

export const lifecycleUi: WebFeature = {
  topicDialogs: [
    { label: 'Rename…', section: 'change', load: async () => (await changes()).RenameDialog },
    { label: 'Change agent…', section: 'change', load: async () => (await changes()).AgentDialog },
    {
      label: 'Set directory…',
      section: 'change',
      load: async () => (await changes()).DirectoryDialog,
    },
    {
      label: 'Set packages…',
      section: 'change',
      load: async () => (await changes()).PackagesDialog,
    },
    { label: 'Copy…', section: 'copy', load: async () => (await wholeTopic()).CopyDialog },
    { label: 'Export…', section: 'copy', load: async () => (await wholeTopic()).ExportDialog },
    { label: 'Reset…', section: 'discard', load: async () => (await changes()).ResetDialog },
    { label: 'Delete…', section: 'discard', load: async () => (await wholeTopic()).DeleteDialog },
  ],
}
