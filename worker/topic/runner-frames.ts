import { Problem } from '../../shared/protocol/problem.ts'
import type { Batch, FromTopicRunner } from '../../shared/protocol/topic-frames.ts'
import {
  dispatch,
  handOverPrompt,
  markControlsSent,
  type TopicParts,
  type TopicPeer,
  tell,
  tellViewers,
  writeOrReportDelay,
} from './dispatch.ts'

/** Acts on a frame from the topic's runner, and returns the reply. */
export function serveRunner(topic: TopicParts, peer: TopicPeer, frame: FromTopicRunner): unknown {
  switch (frame.type) {
    case 'hello':
      if (frame.found && peer.info.topic && topic.summary.runner === undefined) {
        topic.summary.create(peer.info.topic, peer.info.device)
      }
      return welcome(topic, peer)
    case 'append':
      return writeOrReportDelay(topic, peer, () => append(topic, peer, frame.batch))
    case 'live':
      return tellViewers(topic, { type: 'live', body: frame.body })
    case 'claim':
      peer.note({ claiming: true })
      return serveClaim(topic, peer)
    case 'unclaim':
      return peer.note({ claiming: false })
    case 'stale':
      return dispatch(topic, topic.queue.markStale(frame.id, frame.epoch))
    case 'getPart':
      return topic.offload.read(peer.info.topic, frame)
  }
}

function welcome(topic: TopicParts, peer: TopicPeer): void {
  const { peers, contents, queue, summary } = topic
  if (summary.runner === undefined) throw new Problem('notFound', 'There is no such topic.')
  if (summary.runner !== peer.info.device) {
    throw new Problem('forbidden', 'This topic belongs to another runner.')
  }
  for (const earlier of peers.present('runner')) earlier.close('stale')
  markControlsSent(topic)
  peer.greet()
  tell(peer, { type: 'welcome', seq: contents.lastSeq })
  summary.resendIfDue()
  for (const command of queue.controls()) tell(peer, { type: 'command', command })
}

function append(topic: TopicParts, peer: TopicPeer, batch: Batch): void {
  const { storage, contents, queue, summary } = topic
  const { seq, body, status, head, settled, parts, alerts } = batch
  const expected = contents.lastSeq + 1
  if (seq < expected) {
    // The first try may have been refused only at handing over the next prompt.
    serveClaim(topic, peer)
    return
  }
  if (seq > expected) throw new Problem('conflict', `Batch ${expected} must come before ${seq}.`)
  const news = storage.transactionSync(() => {
    for (const part of parts) contents.putPart(part)
    // A runner refuses a command that it gets twice, and no sender may take that for its outcome.
    const news = settled.filter((command) => queue.settle(command))
    const next = status || alerts || settled.length > 0 ? summary.next(status, alerts) : undefined
    if (next) summary.reportSoon()
    contents.append([batch], head, next)
    return news
  })
  // The runtime holds these back until the write is on disk: nothing is shown before it is saved.
  tellViewers(topic, { type: 'batch', row: { seq, body }, head, settled: news })
  if (settled.length > 0) serveClaim(topic, peer)
}

function serveClaim(topic: TopicParts, runner: TopicPeer): void {
  const taken = handOverPrompt(topic, runner)
  if (taken) tellViewers(topic, { type: 'queue', order: topic.queue.order(), changed: [taken] })
}
