import { expect, test } from 'vitest'
import { bundleSimulator } from './launch.mjs'

/** Each takes out the fix for a history, to show that the history still reaches its fault. */
const MUTATIONS = [
  {
    history: 'a queued prompt, and a reload offline',
    file: 'shared/client/topic/pending.ts',
    from: /if \(acceptedEpoch\) return .*/,
    to: 'if (acceptedEpoch) return []',
    caught: 'unseen',
  },
  {
    history: 'a prompt from a tab that is then closed',
    file: 'shared/client/topic/outbox.ts',
    from: /store\.shared/,
    to: 'store.missing',
    caught: 'order',
  },
  {
    history: 'Allow offline, a reload, and Deny',
    file: 'shared/client/topic/outbox.ts',
    from: /this\.#withdrawEarlierAnswers\(entry\)/,
    to: '{}',
    caught: 'approval',
  },
  {
    history: 'Allow and then Deny, while the runner is away',
    file: 'worker/topic/viewer-frames.ts',
    from: /noteIfUnsent\(topic, command\.id\)/,
    to: '{}',
    caught: 'approval',
  },
  {
    history: 'a prompt that is handed over twice, while its sender is away',
    file: 'worker/topic/runner-frames.ts',
    from: /settled: seq === batch.seq \? news : \[\]/,
    to: 'settled',
    caught: 'claim',
  },
  {
    history: 'a revoked browser with an unsent prompt pairs again',
    file: 'shared/client/topic/outbox.ts',
    from: /(entry\.)?command\.by\.id === (this\.#)?device/,
    to: 'true',
    caught: 'unseen',
  },
]

test.each(MUTATIONS)('$history fails without its fix', async (mutation) => {
  const mutant = await bundleSimulator(mutation)
  const kinds = []
  try {
    for await (const { history, violations } of mutant.run(1, 1, 'histories')) {
      if (history === mutation.history) kinds.push(...violations.map(({ kind }) => kind))
    }
  } finally {
    await mutant.remove()
  }
  expect(kinds).toContain(mutation.caught)
})
