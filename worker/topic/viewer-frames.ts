import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { FromViewer, Receipt, Submit } from '../../shared/protocol/topic-frames.ts'
import {
  dispatch,
  noteIfUnsent,
  reportDelay,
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
    case 'submit':
      return submit(topic, peer, frame)
    case 'withdraw':
      withdrawIfUnsent(topic, frame.id)
      queue.withdraw(frame.id)
      return dispatch(topic)
    case 'pullNewer':
      return contents.pageAfter(frame.after)
    case 'pullOlder':
      return contents.pageBefore(frame.before)
    case 'putPart':
      return contents.putPart(frame.part)
    case 'getPart':
      return contents.part(frame.blob, frame.index)
  }
}

function welcome(topic: TopicParts, peer: TopicPeer, after: number | undefined): void {
  const { contents, queue, summary } = topic
  const seq = contents.lastSeq
  const resumes = after !== undefined && after <= seq
  peer.greet()
  tell(peer, {
    type: 'welcome',
    runner: summary.runner,
    seq,
    head: contents.head(),
    queue: queue.list(),
    page: resumes ? contents.pageAfter(after) : contents.pageBefore(seq + 1, LIMITS.firstPageChars),
  })
  reportDelay(topic, peer)
}

function submit(topic: TopicParts, peer: TopicPeer, frame: Submit): Receipt {
  const { storage, contents, queue, summary } = topic
  const settled = queue.settlement(frame.command.id)
  if (settled) return { settled }
  if (summary.runner === undefined) {
    if (!frame.found || !peer.info.topic) throw new Problem('notFound', 'There is no such topic.')
    contents.putHead({ key: 'card', seq: 0, body: frame.found.card })
    summary.create(peer.info.topic, frame.found.runner)
  }
  const added = storage.transactionSync(() => {
    const { command, replaces, found } = frame
    if (replaces !== undefined) withdrawIfUnsent(topic, replaces)
    // Without its first command a topic would be listed, and never set up.
    const isNewControl = command.lane === 'control' && !found && !queue.order().includes(command.id)
    const queued = queue.add(frame, topic.peers.present('runner')[0]?.info.notes.claiming === true)
    if (isNewControl) noteIfUnsent(topic, command.id)
    return queued
  })
  if (added) dispatch(topic, added)
  return {}
}
