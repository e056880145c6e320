import { newId } from '../../../shared/crypto/secrets.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { defineFeature, type RunnerContext } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { OffloadedCopy } from '../../topics/offloaded-copy.ts'
import { bringBack, offload } from './moves.ts'
import { warnWhenNearlyFull } from './warning.ts'

/** A device waits a minute for an answer, so during a longer move it is told to ask again. */
const ANSWER_WITHIN_MS = 20_000

/** Keeps offloaded transcripts, and serves them to the relay. */
export const storage = defineFeature({
  name: 'storage',
  start: (runner) => ({
    forTopic: (topic) => offloading(runner, topic),
    readOffloaded: (topic, read) =>
      new OffloadedCopy(runner.dataDir, topic)
        .answer(read)
        .catch((error) => runner.report(messageOf(error))),
    close: warnWhenNearlyFull(runner),
  }),
})

function offloading({ dataDir, membership }: RunnerContext, topic: TopicContext): TopicFeature {
  const copy = new OffloadedCopy(dataDir, topic.id)
  const stopping = new AbortController()
  const moves = new Serial()
  let unused: string | undefined
  let latest: { ticket: string; done: Promise<void> } | undefined

  function start(back: boolean): Promise<void> {
    const move = { membership, topic: topic.id, copy, signal: stopping.signal }
    return moves.run(() => (back ? bringBack(move) : offload(move)))
  }

  return {
    queries: {
      async offload({ back, ticket }) {
        if (ticket && ticket === unused) {
          unused = undefined
          latest = { ticket, done: start(back) }
        }
        if (!latest || ticket !== latest.ticket) {
          unused ??= newId()
          return { ticket: unused }
        }
        const { done } = latest
        return new Promise((resolve, reject) => {
          const cancel = topic.clock.after(ANSWER_WITHIN_MS, () => resolve({ ticket }))
          done.then(() => resolve({}), reject).finally(cancel)
        })
      },
    },
    stop: () => stopping.abort(new Problem('conflict', 'The runner has closed the topic.')),
    erased: () => moves.run(() => copy.remove()),
  }
}
