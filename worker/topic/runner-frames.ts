import { Problem } from '../../shared/protocol/problem.ts'
import type { FromTopicRunner } from '../../shared/protocol/topic-frames.ts'
import {
  dispatch,
  handOverPrompt,
  markControlsSent,
  reportWatching,
  type TopicParts,
  type TopicPeer,
  tell,
  tellViewers,
  writeOrReportDelay,
} from './dispatch.ts'

type Append = Extract<FromTopicRunner, { type: 'append' }>

/** Acts on a frame from the topic's runner, and returns the reply. */
export function serveRunner(topic: TopicParts, peer: TopicPeer, frame: FromTopicRunner): unknown {
  switch (frame.type) {
    case 'hello':
      if (frame.found && peer.info.topic && topic.summary.runner === undefined) {
        topic.summary.create(peer.info.topic, peer.info.device)
      }
      return welcome(topic, peer)
    case 'append':
      return writeOrReportDelay(topic, peer, () => append(topic, peer, frame))
    case 'live':
      return tellViewers(topic, { type: 'live', body: frame.body })
    case 'caughtUp':
      return tellViewers(topic, frame)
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
  reportWatching(topic)
  summary.resendIfDue()
  for (const command of queue.controls()) tell(peer, { type: 'command', command })
}

function append(topic: TopicParts, peer: TopicPeer, { batch, earlier = [] }: Append): void {
  const { storage, contents, queue, summary } = topic
  const { status, settled, alerts } = batch
  const { lastSeq } = contents
  if (batch.seq <= lastSeq) {
    // The first try may have been refused only at handing over the next prompt.
    serveClaim(topic, peer)
    return
  }
  const batches = [...earlier.filter(({ seq }) => seq > lastSeq), batch]
  for (const [index, { seq }] of batches.entries()) {
    const expected = lastSeq + 1 + index
    if (seq !== expected)
      throw new Problem('conflict', `Batch ${expected} must come before ${seq}.`)
  }
  const head = batches.flatMap((each) => each.head)
  const news = storage.transactionSync(() => {
    for (const part of batches.flatMap(({ parts }) => parts)) contents.putPart(part)
    // A runner refuses a command that it gets twice, and no sender may take that for its outcome.
    const news = settled.filter((command) => queue.settle(command))
    const next = status || alerts || settled.length > 0 ? summary.next(status, alerts) : undefined
    if (next) summary.reportSoon()
    contents.append(batches, head, next)
    return news
  })
  // The runtime holds these back until the write is on disk: nothing is shown before it is saved.
  for (const { seq, body, head } of batches) {
    const row = { seq, body }
    tellViewers(topic, { type: 'batch', row, head, settled: seq === batch.seq ? news : [] })
  }
  if (settled.length > 0) serveClaim(topic, peer)
}

function serveClaim(topic: TopicParts, runner: TopicPeer): void {
  const taken = handOverPrompt(topic, runner)
  if (taken) tellViewers(topic, { type: 'queue', order: topic.queue.order(), changed: [taken] })
}
