import { lazy } from '../ui/lazy.tsx'

export const Notifications = lazy(
  async () => (await import('./notifications.tsx')).Notifications,
  () => null,
)

export const MuteItem = lazy<{ topic: string }>(
  async () => (await import('./mute-item.tsx')).MuteItem,
  () => null,
)
