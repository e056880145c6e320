import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { endOf, type GoalEnd, setGoal } from '../../../shared/features/goals/client.ts'
import { GIVE_UP_REASONS } from '../../../shared/features/goals/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Context, EXIT_INTERRUPTED } from '../../cli/action.ts'
import { currentView, printTopic } from '../../cli/actions/topic.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { accepted, control, handledByRunner, RUNNER_OFFLINE } from '../../cli/delivery.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { neutralise, oneLine } from '../../cli/terminal/text.ts'
import { watchTurn } from '../../cli/transcript/watch-turn.ts'

interface Options {
  checkPackages?: string[]
  checkCommand?: string
  clean?: boolean
  wait?: boolean
  pause?: boolean
  clear?: boolean
}

export function goal(
  context: Context,
  name: string,
  text: string | undefined,
  options: Options,
): Promise<void> {
  const { out } = context
  const act = (open: ConnectedTopic): Promise<void> =>
    text === undefined ? steer(open, options, out) : set(open, text, options, out)
  return withTopic(context, name, act, { waitOutOutages: options.wait })
}

export function continueAfterGoal(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await control(open, 'continueTopic', {})
    printTopic(context, currentView(open))
  })
}

async function steer(
  open: ConnectedTopic,
  { pause = false, clear }: Options,
  out: Output,
): Promise<void> {
  if (clear) await control(open, 'clearGoal', {})
  else await control(open, 'pauseGoal', { paused: pause })
  const done = clear ? 'cleared' : pause ? 'paused' : 'resumed'
  const { id, head } = open.topic
  out.result({ topic: id, goal: head.peek().card?.goal }, `The goal is ${done}.`)
}

async function set(
  open: ConnectedTopic,
  text: string,
  options: Options,
  out: Output,
): Promise<void> {
  const { client, topic, info } = open
  const isBusy = topic.head.peek().card?.turn !== undefined || topic.pending.peek().length > 0
  const sent = setGoal(topic, text, {
    packages: options.checkPackages,
    command: options.checkCommand,
    clean: options.clean,
  })
  // An idle runner answers at once, and may refuse.
  await (isBusy ? accepted(sent) : handledByRunner(open, sent))
  if (!client.isRunnerOnline(topic.runner)) out.note(`${RUNNER_OFFLINE}; the goal waits.`)
  else if (isBusy) out.note('The goal waits for the turn under way.')
  if (!options.wait) {
    return out.result(
      { topic: topic.id, turn: sent.id },
      `Sent the goal to ${oneLine(info.title)}.`,
    )
  }
  process.once('SIGINT', () => {
    out.note('\nThe goal is still pursued. Stop that with `--pause` or `--clear`.')
    process.exit(EXIT_INTERRUPTED)
  })
  await sent.settled
  const end = await watchGoal(topic, sent.id, out)
  const summary = end.outcome === 'achieved' ? `✓ Goal achieved.\n${neutralise(end.result)}` : ''
  out.result({ topic: topic.id, ...end }, summary.trim())
  if (end.outcome === 'achieved') return
  const why = end.outcome === 'gaveUp' ? GIVE_UP_REASONS[end.reason] : 'It was cleared or replaced.'
  throw new Problem('failed', `The goal is not achieved. ${why}`)
}

/** Shows every turn from the goal's first to its end. */
async function watchGoal(topic: TopicClient, id: string, out: Output): Promise<GoalEnd> {
  let next: string | GoalEnd = id
  while (typeof next === 'string') {
    const last = await watchTurn(topic, next, out)
    if (last.detail) out.note(neutralise(last.detail))
    next = await topic.until((): string | GoalEnd | undefined => {
      const end = endOf(topic.head.value.card?.goal, id)
      if (end?.outcome === 'dropped') return end
      const later = topic.items.value.find(({ kind, item }) => kind === 'human' && item > last.item)
      return later?.kind === 'human' ? later.turn : end
    })
  }
  return next
}
