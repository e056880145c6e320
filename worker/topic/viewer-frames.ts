import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem, toProblemData } from '../../shared/protocol/problem.ts'
import type { FromViewer, Receipt, Submit } from '../../shared/protocol/topic-frames.ts'
import { asProblem } from '../support/failures.ts'
import {
  dispatch,
  noteIfUnsent,
  reportDelay,
  reportWatching,
  type TopicParts,
  type TopicPeer,
  tell,
  withdrawIfUnsent,
} from './dispatch.ts'

/** Acts on a frame from a device, and returns the reply. */
export function serveViewer(topic: TopicParts, peer: TopicPeer, frame: FromViewer): unknown {
  const { contents, queue } = topic
  switch (frame.type) {
    case 'hello':
      return welcome(topic, peer, frame.after)
    case 'hidden':
      peer.note({ hidden: frame.hidden })
      return reportWatching(topic)
    case 'submit':
      return submitInOrder(topic, peer, frame)
    case 'withdraw':
      withdrawIfUnsent(topic, frame.id)
      queue.withdraw(frame.id)
      return dispatch(topic)
    case 'pullNewer':
    case 'pullOlder':
    case 'getPart':
      return topic.offload.read(peer.info.topic, frame)
    case 'putPart':
      return contents.putPart(frame.part)
  }
}

function welcome(topic: TopicParts, peer: TopicPeer, after: number | undefined): void {
  const { contents, queue, summary } = topic
  const seq = contents.lastSeq
  const resumes = after !== undefined && after <= seq
  const [runner] = topic.peers.present('runner')
  peer.greet()
  tell(peer, {
    type: 'welcome',
    runner: summary.runner,
    seq,
    head: contents.head(),
    queue: queue.list(),
    page: resumes ? contents.pageAfter(after) : contents.pageBefore(seq + 1, LIMITS.firstPageChars),
    behind: runner?.info.notes.unwatched && summary.portable?.status === 'working',
  })
  reportDelay(topic, peer)
  reportWatching(topic)
}

/**
 * A full store may still take a short command after refusing a long one. So a socket's later
 * commands are refused too, and the device sends them all again. Controls may overtake prompts.
 */
function submitInOrder(topic: TopicParts, peer: TopicPeer, frame: Submit): Receipt {
  const { lane } = frame.command
  const { unsaved } = peer.info.notes
  const earlier = unsaved?.control ?? unsaved?.[lane]
  if (earlier) throw Problem.from(earlier)
  try {
    return submit(topic, peer, frame)
  } catch (error) {
    const problem = asProblem(error)
    if (problem.code === 'quota')
      peer.note({ unsaved: { ...unsaved, [lane]: toProblemData(problem) } })
    throw problem
  }
}

function submit(topic: TopicParts, peer: TopicPeer, frame: Submit): Receipt {
  const { storage, contents, queue, summary } = topic
  const settled = queue.settlement(frame.command.id)
  if (settled) return { settled }
  const added = storage.transactionSync(() => {
    const { command, replaces, found } = frame
    if (summary.runner === undefined) {
      if (!found || !peer.info.topic) throw new Problem('notFound', 'There is no such topic.')
      contents.putHead({ key: 'card', seq: 0, body: found.card })
      summary.create(peer.info.topic, found.runner)
    }
    if (replaces !== undefined) withdrawIfUnsent(topic, replaces)
    // Without its first command a topic would be listed, and never set up.
    const isNewControl = command.lane === 'control' && !found && !queue.order().includes(command.id)
    const queued = queue.add(frame, topic.peers.present('runner')[0]?.info.notes.claiming === true)
    if (isNewControl) noteIfUnsent(topic, command.id)
    return queued
  })
  // A repeat too, whose first try may have been refused only here.
  dispatch(topic, added)
  return {}
}
