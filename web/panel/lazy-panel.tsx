import { Activity } from '../ui/activity.tsx'
import { lazy } from '../ui/lazy.tsx'

export const Panel = lazy<{ tab: string }>(
  async () => (await import('./panel.tsx')).Panel,
  () => (
    <div class="panel panel-loading">
      <Activity label="Loading…" />
    </div>
  ),
)
