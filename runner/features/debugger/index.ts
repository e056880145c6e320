import type { DebuggerState } from '../../../shared/features/debugger/schema.ts'
import { isFinal } from '../../../shared/transcript/items.ts'
import { defineFeature } from '../../core/feature.ts'
import type { Debuggers, Stopped } from '../../image/debuggers.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { sync, type TopicSync } from '../sync/index.ts'
import { DebuggerList } from './list.ts'
import { measureStop } from './measure.ts'

export { measureStop } from './measure.ts'

interface DebuggerApi {
  /** Lists what the image now holds for the topic, such as a process handed over from Pharo. */
  refresh(topic: TopicContext): Promise<void>
}

/** Lets devices steer a topic's suspended processes. */
export const debugging = defineFeature({
  name: 'debugger',
  needs: { sync },
  start(_, { sync }) {
    const lists = new WeakMap<TopicContext, DebuggerList>()
    const api: DebuggerApi = { refresh: async (topic) => void (await lists.get(topic)?.refresh()) }
    return {
      api,
      forTopic(topic, binding) {
        const parts = sync.partsOf(topic, binding)
        const list = new DebuggerList(parts)
        lists.set(topic, list)
        return debuggerFeature(parts, list)
      },
    }
  },
})

function debuggerFeature({ topic, binding }: TopicSync, list: DebuggerList): TopicFeature {
  const reading = (): Debuggers => binding.peek().within(topic.id).debuggers

  /** What a person mends in a debugger is their own edit, as it would be in Pharo. */
  async function steering(id?: string): Promise<Debuggers> {
    const lost = id && list.lost(id)
    if (lost) throw lost
    return (await binding.use()).as({ kind: 'human' }).debuggers
  }

  async function stateOf(stopped: Stopped): Promise<DebuggerState> {
    return (await list.resultOf(stopped.id)) ?? measureStop(stopped)
  }

  /** The head is current by the time that a device has the answer. */
  const listed = <T>(request: Promise<T>): Promise<T> => request.finally(() => list.refresh())

  return {
    controls: {
      debugTest: async (test) => stateOf(await listed((await steering()).test(test))),
      debugStep: async (step) => stateOf(await listed((await steering(step.id)).step(step))),
      debugEvaluate: async ({ source, ...at }) =>
        listed((await steering(at.id)).evaluate(at, source)),
    },
    queries: {
      debuggers: () => list.refresh(),
      async debuggerState({ id }) {
        const known = (await list.refresh()).find((each) => each.id === id)
        if (known?.state === 'lost') return { ...known, stack: [], unlisted: 0 }
        return stateOf(await reading().show(id))
      },
      debuggerFrame: ({ id, frame }) => reading().frame(id, frame),
    },
    recorded(entry) {
      // The built-in agent reaches the image by itself.
      if (entry.kind === 'tool' && entry.evaluation && isFinal(entry)) void list.refresh()
    },
    stop: () => list.stop(),
  }
}
