import { useComputed } from '@preact/signals'
import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { lazy } from '../../ui/lazy.tsx'

const loadButtons = () => import('./buttons.tsx')
const nothing = (): null => null

export const DebugButton = lazy(async () => (await loadButtons()).DebugButton, nothing)
export const DebugTestButton = lazy(async () => (await loadButtons()).DebugTestButton, nothing)
const DebuggerBanner = lazy(async () => (await loadButtons()).DebuggerBanner, nothing)
const ToolDebugButton = lazy(async () => (await loadButtons()).ToolDebugButton, nothing)

export const debuggerUi: WebFeature = {
  tabs: [
    {
      name: 'debug',
      label: 'Debug',
      action: 'Debugger',
      load: async () => (await import('./debug-tab.tsx')).DebugTab,
    },
  ],
  slots: {
    aboveComposer: () => (
      <IfDebugging>
        <DebuggerBanner />
      </IfDebugging>
    ),
  },
  footer: (item) =>
    item.kind === 'tool' ? (
      <IfDebugging>
        <ToolDebugButton tool={item} />
      </IfDebugging>
    ) : null,
}

/** Keeps a topic that has had no debugger from loading any of this. */
function IfDebugging({ children }: { children: VNode }): VNode | null {
  const { head } = useOpenTopic().topic
  return useComputed(() => !!head.value.debuggers?.length).value ? children : null
}
