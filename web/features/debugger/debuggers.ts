import { computed, signal } from '@preact/signals'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { navigate, path, paths } from '../../state/router.ts'

/** The topic's debuggers, and the one that the Debug tab shows. */
export const useDebuggers = perTopic(({ topic }) => ({
  /** Newest first. */
  all: computed(() => (topic.head.value.debuggers ?? []).toReversed()),
  chosen: signal<string | undefined>(undefined),
}))

/** Opens the Debug tab at one debugger, or at the list. */
export function useShowDebugger(): (id?: string) => void {
  const { topic } = useOpenTopic()
  const { chosen } = useDebuggers()
  return (id) => {
    chosen.value = id
    // Tabs share one entry of the history, so that going back closes the panel.
    navigate(paths.panel(topic.id, 'debug'), { replace: path.peek() !== paths.topic(topic.id) })
  }
}

/** A frame of a debugger, at the version that the user sees. */
export interface Place {
  readonly id: string
  readonly frame: number
  readonly version: number
}
