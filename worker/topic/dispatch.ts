import type { ProblemData } from '../../shared/protocol/problem.ts'
import { HEARTBEAT_MS } from '../../shared/protocol/socket.ts'
import type { QueuedCommand, ToTopicRunner, ToViewer } from '../../shared/protocol/topic-frames.ts'
import type { Peer } from '../sockets/peer.ts'
import type { Peers } from '../sockets/peers.ts'
import type { Contents } from './contents.ts'
import type { Queue } from './queue.ts'
import type { Standing } from './summary.ts'

interface TopicNotes {
  /** The runner is idle, and has asked for the next prompt. */
  claiming: boolean
  /** The last prompt handed over on this socket. */
  handed: string
  /** Why the runner's last batch could not be saved. */
  delay: ProblemData | undefined
}

export type TopicPeer = Peer<TopicNotes>

/** The parts of one Topic object. */
export interface TopicParts {
  readonly storage: DurableObjectStorage
  readonly peers: Peers<TopicNotes>
  readonly contents: Contents
  readonly queue: Queue
  readonly standing: Standing
}

/** Lists the controls that came since a runner was last here. No runner can have obeyed those. */
const UNSENT_CONTROLS = 'unsentControls'

function unsentControls({ storage }: TopicParts): string[] {
  return storage.kv.get<string[]>(UNSENT_CONTROLS) ?? []
}

/** Lets a new control be withdrawn, if no runner is here to be sent it. */
export function noteIfUnsent(topic: TopicParts, id: string): void {
  if (topic.peers.present('runner').length > 0) return
  const queued = topic.queue.order()
  const earlier = unsentControls(topic).filter((each) => queued.includes(each))
  topic.storage.kv.put(UNSENT_CONTROLS, [...earlier, id])
}

/** The queue itself refuses to withdraw a control, since it does not know who has been sent it. */
export function withdrawIfUnsent(topic: TopicParts, id: string): void {
  if (unsentControls(topic).includes(id)) topic.queue.settle({ id })
}

/** Call it before a runner counts as present. */
export function markControlsSent(topic: TopicParts): void {
  if (unsentControls(topic).length > 0) topic.storage.kv.delete(UNSENT_CONTROLS)
}

export function tell(peer: TopicPeer, frame: ToViewer | ToTopicRunner): void {
  peer.send(JSON.stringify(frame))
}

export function tellViewers({ peers }: TopicParts, frame: ToViewer): void {
  peers.broadcast('viewer', frame)
}

/** Shows viewers a change to the queue, and gives the runner whatever it should now have. */
export function dispatch(topic: TopicParts, changed?: QueuedCommand): void {
  const [runner] = topic.peers.present('runner')
  if (runner && changed?.lane === 'control' && changed.state === 'queued') {
    tell(runner, { type: 'command', command: changed })
  }
  const taken = runner && handOverPrompt(topic, runner)
  const latest = [changed?.id === taken?.id ? undefined : changed, taken].flatMap(
    (one) => one ?? [],
  )
  tellViewers(topic, { type: 'queue', order: topic.queue.order(), changed: latest })
  const isHeard = runner && Date.now() - topic.peers.lastHeard(runner) < 1.5 * HEARTBEAT_MS
  if (isHeard) topic.standing.reviseLater()
  else topic.standing.revise()
}

/** Meets the runner's standing claim, unless it still has to settle the prompt that it was given. */
export function handOverPrompt(
  { queue }: TopicParts,
  runner: TopicPeer,
): QueuedCommand | undefined {
  const { claiming, handed } = runner.info.notes
  if (!claiming) return undefined
  const unsettled = queue.taken()
  if (unsettled && unsettled.id === handed) return undefined
  const prompt = unsettled ?? queue.takeNext()
  if (!prompt) return undefined
  runner.note({ claiming: false, handed: prompt.id })
  tell(runner, { type: 'command', command: prompt })
  return prompt
}
