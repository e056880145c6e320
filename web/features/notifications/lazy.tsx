import { lazy } from '../../ui/lazy.tsx'

export const Notifications = lazy(
  async () => (await import('./notifications.tsx')).Notifications,
  () => null,
)
