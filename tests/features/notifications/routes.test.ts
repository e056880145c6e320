import { afterAll, beforeAll, expect, test } from 'vitest'
import { changePush, readPush, testPush } from '../../../shared/features/notifications/client.ts'
import { type PushService, startPushService } from '../../support/push-service.ts'
import { type Stack, startStack } from '../../support/stack.ts'

let push: PushService
let stack: Stack

beforeAll(async () => {
  push = await startPushService()
  stack = await startStack({ push, runner: false })
})
afterAll(() => Promise.all([stack.stop(), push.stop()]))

test('a device subscribes, tests, and is told what the push service said', async () => {
  const device = await stack.membership()
  const { publicKey } = await readPush(device)
  await expect(testPush(device)).rejects.toThrow('Turn them on first')
  const inbox = push.subscribe(publicKey)
  const { subscription } = inbox
  const choices = { off: ['turnEnded' as const], muted: ['a'] }
  await changePush(device, { choices })
  const state = await changePush(device, { subscription })
  expect(state).toEqual({ publicKey, endpoint: subscription.endpoint, choices })
  await testPush(device)
  expect(inbox.messages).toEqual([{ type: 'test' }])

  inbox.replies.push({ status: 413 })
  await testPush(device)
  expect(inbox.requests.map(({ bytes }) => bytes)).toEqual([4096, 4096, 118])

  const elsewhere = push.subscribe(publicKey)
  inbox.replies.push({ status: 307, headers: { location: elsewhere.subscription.endpoint } })
  await expect(testPush(device)).rejects.toThrow('refused the message (307)')
  expect(elsewhere.requests).toEqual([])

  inbox.replies.push({ status: 410 })
  await expect(testPush(device)).rejects.toThrow('has ended this subscription')
  expect(await readPush(device)).toEqual({ publicKey, choices })
  expect(push.faults).toEqual([])
})

test('bad subscriptions are refused, and one for another key is not delivered', async () => {
  const device = await stack.membership()
  const { subscription } = push.subscribe('another-key')
  const { endpoint, keys } = subscription
  const refusal = (change: object) =>
    expect(changePush(device, { subscription: { ...subscription, ...change } })).rejects
  await refusal({ endpoint: endpoint.replace('https', 'http') }).toThrow('https URL')
  await refusal({ endpoint: endpoint.replace('localhost', '127.0.0.1') }).toThrow('PUSH_HOSTS')
  await refusal({ keys: { ...keys, p256dh: 'AAAA' } }).toThrow('keys are not usable')
  await changePush(device, { subscription })
  await expect(testPush(device)).rejects.toThrow('(403)')
  expect(push.faults).toEqual([expect.stringContaining('not the key of the subscription')])
})
