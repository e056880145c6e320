import { Activity } from '../ui/activity.tsx'
import { lazy } from '../ui/lazy.tsx'

export const LazyPanel = lazy<{ tab: string }>(
  async () => {
    const { TABS } = await import('../slots/tabs.ts')
    // All tabs load with the panel, so that switching never waits, and their styles keep one order.
    const [{ Panel }, tabs] = await Promise.all([
      import('./panel.tsx'),
      Promise.all(TABS.map(async (tab) => ({ ...tab, Content: await tab.load() }))),
    ])
    return ({ tab: name }) => {
      const tab = tabs.find((each) => each.name === name) ?? tabs[0]
      return tab ? <Panel tab={tab} /> : null
    }
  },
  () => (
    <div class="panel panel-loading">
      <Activity label="Loading…" />
    </div>
  ),
)
