import type { WebFeature } from '../../slots/feature.ts'
import { showDialog } from '../../state/shown-dialog.tsx'

const dialogs = (): Promise<typeof import('./image-dialogs.tsx')> => import('./image-dialogs.tsx')

export const imagesUi: WebFeature = {
  appMenu: [{ label: 'Images…', run: async () => showDialog((await dialogs()).ImagesDialog) }],
  topicDialogs: [
    { label: 'Image…', section: 'change', load: async () => (await dialogs()).TopicImageDialog },
  ],
}
