import type { Run, RunNode } from '../../../shared/features/orchestration/schema.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { toUtf8 } from '../../../shared/support/bytes.ts'
import { excerpt, headOf } from '../../../shared/support/text.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { NOTICE_CHARS, postNotice } from '../../topics/notices.ts'
import type { RunEnding } from './scheduler/deps.ts'

const PROBLEM_CHARS = 500
const ALLOWS_ALL =
  'Approvals in this run are allowed without asking. Set `approvals: ask` to be asked instead.'

/** What devices see of a run: its head, its card, its log and its one notification. */
export class RunRecord {
  readonly #topic: TopicContext

  constructor(topic: TopicContext) {
    this.#topic = topic
  }

  get run(): Run | undefined {
    return this.#topic.recorder.head.run
  }

  begin({ nodes, allowsAll }: Pick<Run, 'nodes' | 'allowsAll'>, who: string): number {
    const { recorder } = this.#topic
    const round = (this.run?.round ?? 0) + 1
    this.#publish({ state: 'running', round, nodes: nodes.map(fitted), allowsAll })
    postNotice(recorder, 'info', `${who} ${round === 1 ? 'started' : 'resumed'} the run.`)
    if (allowsAll) postNotice(recorder, 'warning', ALLOWS_ALL)
    return round
  }

  report(nodes: RunNode[]): void {
    const { run } = this
    if (!run) return
    const earlier = new Map(run.nodes.map((node) => [node.path, node]))
    for (const node of nodes) if (node.type === 'task') this.#narrate(node, earlier.get(node.path))
    this.#publish({ ...run, nodes: nodes.map(fitted) })
  }

  end(ending: RunEnding): void {
    const { recorder, alerts } = this.#topic
    const { run } = this
    if (!run) return
    if (ending.state === 'done') {
      const text = headOf(ending.result, LIMITS.inlineChars)
      const whole = text === ending.result ? undefined : recorder.storeBlob(toUtf8(ending.result))
      this.#publish({ ...run, state: 'done', result: { text, whole } })
      postNotice(recorder, 'info', 'The run is done.')
      alerts.raise({ kind: 'turnEnded', text: `The run is done. ${text}`.trim() })
    } else if (ending.state === 'failed') {
      const problem = headOf(ending.problem, NOTICE_CHARS)
      this.#publish({ ...run, state: 'failed', problem })
      postNotice(recorder, 'error', `The run failed. ${problem}`)
      alerts.raise({ kind: 'turnFailed', text: problem })
    } else {
      this.#publish({ ...run, state: 'cancelled' })
      postNotice(recorder, 'info', 'The run was cancelled.')
    }
    recorder.flush()
  }

  #narrate({ title, state, attempts = 1, problem }: RunNode, before: RunNode | undefined): void {
    const { recorder } = this.#topic
    if (state === 'running' && attempts !== before?.attempts) {
      const again = attempts > 1 ? ` (attempt ${attempts})` : ''
      postNotice(recorder, 'info', `“${title}” started${again}.`)
    }
    if (state === before?.state) return
    if (state === 'done') postNotice(recorder, 'info', `“${title}” is done.`)
    if (state === 'failed') postNotice(recorder, 'error', `“${title}” failed: ${problem}`)
  }

  #publish(run: Run): void {
    const { recorder } = this.#topic
    const tasks = run.nodes.filter(({ type }) => type === 'task')
    const done = tasks.filter(({ state }) => state === 'done').length
    const before = recorder.head.card?.progress
    recorder.setHead({ run })
    // Each change of a card is a write for the whole workspace.
    if (before?.state === run.state && before.done === done) return
    amendCard(recorder, { progress: { state: run.state, done, total: tasks.length } })
  }
}

function fitted(node: RunNode): RunNode {
  const { title, problem } = node
  return {
    ...node,
    title: headOf(title, LIMITS.titleChars),
    problem: problem && excerpt(problem, PROBLEM_CHARS),
  }
}
