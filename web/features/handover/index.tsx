import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { showDialog } from '../../state/shown-dialog.tsx'
import { lazy } from '../../ui/lazy.tsx'

const handing = (): Promise<typeof import('./handover.tsx')> => import('./handover.tsx')

const Banner = lazy(
  async () => (await handing()).HandedOverBanner,
  () => null,
)

export const handoverUi: WebFeature = {
  appMenu: [
    {
      label: 'Take over a session…',
      run: async () => showDialog((await import('./import-dialog.tsx')).ImportDialog),
    },
  ],
  topicDialogs: [
    {
      label: 'Go on in a terminal…',
      section: 'copy',
      load: async () => (await handing()).HandoverDialog,
    },
  ],
  slots: { aboveComposer: HandedOver },
}

function HandedOver(): VNode | null {
  return useOpenTopic().topic.head.value.card?.handedOver ? <Banner /> : null
}
