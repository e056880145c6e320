import type { WebFeature } from '../../slots/feature.ts'
import { showDialog } from '../../state/shown-dialog.tsx'

export const devicesUi: WebFeature = {
  appMenu: [
    {
      label: 'Devices…',
      run: async () => showDialog((await import('./devices-dialog.tsx')).DevicesDialog),
    },
  ],
}
