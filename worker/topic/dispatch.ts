import { type ProblemData, toProblemData } from '../../shared/protocol/problem.ts'
import { HEARTBEAT_MS } from '../../shared/protocol/socket.ts'
import type {
  Lane,
  QueuedCommand,
  ToTopicRunner,
  ToViewer,
} from '../../shared/protocol/topic-frames.ts'
import type { Peer } from '../sockets/peer.ts'
import type { Peers } from '../sockets/peers.ts'
import { asProblem } from '../support/failures.ts'
import type { TopicContents } from './contents.ts'
import type { Offload } from './offload.ts'
import type { Queue } from './queue.ts'
import type { SummaryStore } from './summary.ts'

interface TopicNotes {
  /** The runner is idle, and has asked for the next prompt. */
  claiming: boolean
  /** The last prompt handed over on this socket. */
  handed: string
  /** Why the runner's last batch could not be saved. */
  delay: ProblemData | undefined
  /** By lane, why one of this device's commands could not be saved. */
  unsaved: Partial<Record<Lane, ProblemData>>
  /** The runner has been told that no device shows the topic. */
  unwatched: boolean
  /** The version of the summary that the Workspace has acknowledged. */
  reported: number
  /** The viewer's page is out of sight. */
  hidden: boolean
}

export type TopicPeer = Peer<TopicNotes>

/** The parts of one Topic object. */
export interface TopicParts {
  readonly storage: DurableObjectStorage
  readonly peers: Peers<TopicNotes>
  readonly contents: TopicContents
  readonly offload: Offload
  readonly queue: Queue
  readonly summary: SummaryStore
}

/** The key of the controls that arrived while no runner was connected, so none can have run. */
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

/** Tells the runner when the first device begins to show the topic, and when the last one stops. */
export function reportWatching({ peers }: TopicParts): void {
  const [runner] = peers.present('runner')
  const watched = peers.present('viewer').some(({ info }) => !info.notes.hidden)
  if (!runner || watched === !runner.info.notes.unwatched) return
  runner.note({ unwatched: !watched })
  tell(runner, { type: 'watched', watched })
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
  if (isHeard) topic.summary.updateLater()
  else topic.summary.update()
}

/** Gives the next prompt to a runner that has claimed one, unless its last is still unsettled. */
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

/**
 * Runs a runner's write, and tells devices if a quota refuses it. The reason is kept on the
 * runner's socket, since nothing can be stored.
 */
export function writeOrReportDelay(topic: TopicParts, runner: TopicPeer, write: () => void): void {
  try {
    write()
  } catch (error) {
    const problem = asProblem(error)
    if (problem.code === 'quota') {
      runner.note({ delay: toProblemData(problem) })
      tellViewers(topic, { type: 'delayed', problem: toProblemData(problem) })
    }
    throw problem
  }
  if (runner.info.notes.delay) runner.note({ delay: undefined })
}

/** Tells a newly connected device of a delay that is under way. */
export function reportDelay({ peers }: TopicParts, viewer: TopicPeer): void {
  const problem = peers.present('runner')[0]?.info.notes.delay
  if (problem) tell(viewer, { type: 'delayed', problem })
}
