import type { WebFeature } from '../../slots/feature.ts'
import { showDialog } from '../../state/shown-dialog.tsx'
import { lazy } from '../../ui/lazy.tsx'

export const storageUi: WebFeature = {
  appMenu: [
    {
      label: 'Storage…',
      run: async () => showDialog((await import('./storage-dialog.tsx')).StorageDialog),
    },
  ],
  slots: {
    belowList: lazy(
      async () => (await import('./warning.tsx')).StorageWarning,
      () => null,
    ),
  },
}
