import { expect, test } from 'vitest'
import { memoryStore } from '../../shared/client/platform/platform.ts'
import { Outbox } from '../../shared/client/topic/outbox.ts'
import { pendingOf } from '../../shared/client/topic/pending.ts'

test('an outbox of 0.1.0 opens with all its prompts, and its last answer as the one that counts', async () => {
  const store = memoryStore()
  const prompt = { type: 'prompt', text: 'Hello' }
  const entries = [
    ['queued', 'phone', prompt, { acceptedEpoch: 1 }],
    ['refused', 'phone', prompt, { refusal: { code: 'tooLarge', message: 'Full.' } }],
    ['unsent', 'phone', prompt],
    ['allow', 'phone', { type: 'answer', approval: 'q', option: 'allow' }],
    ['deny', 'phone', { type: 'answer', approval: 'q', option: 'deny' }],
    ['before-revocation', 'earlier', prompt],
  ]
  for (const [sentAt, [id, device, action, more]] of [...entries.entries()].reverse()) {
    const command = { runner: 'runner', by: { id: device, name: 'Phone' }, action }
    await store.set(`outbox/${id}`, { id, topic: 'topic', sentAt, command, ...more })
  }
  const outbox = await Outbox.load(store, 'phone')
  await outbox.sync()
  expect(outbox.entries.value.flatMap(pendingOf).map(({ id, state }) => [id, state])).toEqual([
    ['queued', 'queued'],
    ['refused', 'refused'],
    ['unsent', 'sending'],
    // 0.1.0 did not note whether a command had left, so the relay must be asked.
    ['allow', 'withdrawing'],
    ['deny', 'sending'],
  ])
  expect(await store.values('outbox/')).toHaveLength(5)
})
