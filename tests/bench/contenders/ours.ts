import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { isFinal } from '../../../shared/transcript/items.ts'
import { startStack } from '../../support/stack.ts'
import { openTopic } from '../../support/topics.ts'
import { AGENT, type Contender, type Viewer } from './contender.ts'

/** The built runner and relay. Each viewer is a paired device that opens and folds all it gets. */
export async function startOurs(): Promise<Contender> {
  const codingAgents = [{ name: 'bench', command: [process.execPath, AGENT] }]
  const stack = await startStack({ codingAgents })
  return {
    async open() {
      const founder = await stack.client()
      const address = await founder.createTopic({ title: 'Benchmark', agent: 'bench' })
      founder.close()
      return { view: async () => viewerOf(await openTopic(await stack.client(), address)) }
    },
    stop: () => stack.stop(),
  }
}

export function viewerOf(topic: TopicClient): Viewer {
  const viewer: Viewer = { prompt: (text) => void topic.prompt(text) }
  /** The first item that may still change, and how much of its text has been told. */
  let next = topic.items.value.length
  let told = 0
  topic.items.subscribe((items) => {
    for (let item = items[next]; item; item = items[++next]) {
      if (item.kind === 'agent' && item.text.length > told) {
        viewer.listener?.text(item.text.slice(told))
        told = item.text.length
      }
      if (!isFinal(item)) break
      told = 0
      if (item.kind === 'tool') viewer.listener?.toolFinished()
      if (item.kind === 'turnEnd') viewer.listener?.turnEnded()
    }
  })
  let asked: string | undefined
  topic.head.subscribe(({ approvals: [approval] = [] }) => {
    if (!approval || approval.id === asked) return
    asked = approval.id
    viewer.listener?.request(approval.title, () => topic.answer(approval.id, 'allow'))
  })
  return viewer
}
