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
  {
    history: 'a second tab pairs again, after the first has',
    file: 'shared/client/device/enrol.ts',
    from: /stored\.id === former/,
    to: 'true',
    caught: 'lost',
  },
  ...['asks after its prompt', 'takes a prompt back'].map((deed) => ({
    history: `a device is revoked while it ${deed}`,
    file: 'shared/client/topic/command-sender.ts',
    from: /!this\.#route\.isOnline\(\)\) return true/,
    to: "isProblem(error, 'offline')) return true",
    caught: 'claim',
  })),
  {
    history: 'a prompt is taken back twice, too late',
    file: 'shared/client/topic/command-sender.ts',
    from: /this\.#requested\.delete\(id\)\s+await/,
    to: 'await',
    caught: 'stuck',
  },
  {
    history: "a slow tab hears an old queue, after another tab's prompt",
    file: 'shared/client/topic/command-sender.ts',
    from: /known\.includes\(id\)/,
    to: 'true',
    caught: 'unseen',
  },
  {
    history: 'a crash between two prompts, and then a new key',
    file: 'shared/client/topic/command-sender.ts',
    from: /this\.#outbox\.written\(id\)/,
    to: '',
    caught: 'stuck',
  },
  {
    history: "an answer replaces another tab's, known only from the relay",
    file: 'shared/client/topic/pending.ts',
    from: /!entries\.some\(.*earlier\?\.id\)(?=\))/,
    to: 'earlier?.by.id !== pending.by.id',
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
