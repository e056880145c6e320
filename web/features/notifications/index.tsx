import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { showDialog } from '../../state/shown-dialog.tsx'
import { lazy } from '../../ui/lazy.tsx'

const Notifications = lazy(
  async () => (await import('./notifications.tsx')).Notifications,
  () => null,
)

const NotificationOffer = lazy(
  async () => (await import('./offer.tsx')).NotificationOffer,
  () => null,
)

export const notificationsUi: WebFeature = {
  appMenu: [
    {
      label: 'Notifications…',
      run: async () => showDialog((await import('./notifications-dialog.tsx')).NotificationsDialog),
    },
  ],
  slots: { belowList: Notifications, aboveComposer: OfferWhileWorking },
  loadTopicActions: async () => (await import('./mute-action.ts')).muteActions,
}

/** A phone hides the list and the offer below it, so a topic repeats the offer during a turn. */
function OfferWhileWorking(): VNode | null {
  const { card } = useOpenTopic().topic.head.value
  return card?.status === 'working' ? <NotificationOffer class="narrow-only" /> : null
}
