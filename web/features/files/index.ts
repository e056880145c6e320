import type { WebFeature } from '../../slots/feature.ts'

export const filesUi: WebFeature = {
  tabs: [
    {
      name: 'files',
      label: 'Files',
      action: 'Browse files',
      imageless: true,
      load: async () => (await import('./files-tab.tsx')).FilesTab,
    },
  ],
}
