import { expect, onTestFinished, test, vi } from 'vitest'
import { kindsIn, startNotifier } from './rig.ts'

const DAY = 24 * 60 * 60

test('429 and 5xx are tried again, in order, and hold up no other device', async () => {
  const { subscribe, stand, pass } = startNotifier()
  const [phone, tablet] = [await subscribe(), await subscribe('tablet')]
  phone.replies.push({ status: 429, headers: { 'retry-after': '120' } }, { status: 503 })
  stand('approval', 'turnEnded')
  await pass(119)
  expect([kindsIn(phone), kindsIn(tablet)]).toEqual([[], ['approval', 'turnEnded']])
  await pass(DAY)
  expect(kindsIn(phone)).toEqual(['approval', 'turnEnded'])
  expect(phone.requests.map(({ at }) => at - phone.requests[0].at)).toEqual([
    0, 120e3, 130e3, 130e3,
  ])
})

test('a service that stays down is given up on, and leaves no alarm', async () => {
  const { subscribe, stand, pass, notifier } = startNotifier()
  const phone = await subscribe()
  phone.replies.push(...Array(9).fill({ status: 500 }))
  stand('turnEnded')
  await pass(DAY)
  expect([phone.requests.length, notifier().dueAt]).toEqual([6, Infinity])
})

test('an approval that closes while it waits is neither sent nor cleared', async () => {
  const { subscribe, stand, pass } = startNotifier()
  const phone = await subscribe()
  phone.replies.push({ status: 503 })
  stand('approval')
  await pass(1)
  stand()
  await pass(DAY)
  expect([phone.requests.length, kindsIn(phone)]).toEqual([1, []])
})

test.each([404, 410])('%i ends a subscription', async (status) => {
  const { subscribe, stand, pass, notifier } = startNotifier()
  const phone = await subscribe()
  phone.replies.push({ status })
  stand('approval', 'turnEnded')
  await pass(DAY)
  expect(phone.requests).toHaveLength(1)
  expect((await notifier().state('phone')).endpoint).toBeUndefined()
})

test('what waits goes at once to a renewed subscription, and never to a revoked device', async () => {
  const { subscribe, stand, pass, notifier } = startNotifier()
  const old = [await subscribe(), await subscribe('stolen')]
  for (const inbox of old) inbox.replies.push({ status: 429, headers: { 'retry-after': '600' } })
  stand('approval')
  await pass(1)
  notifier().forgetDevice('stolen')
  const renewed = await subscribe()
  await pass(0)
  expect(kindsIn(renewed)).toEqual(['approval'])
  stand()
  await pass(DAY)
  expect([...old, renewed].map(kindsIn)).toEqual([[], [], ['approval', 'clear']])
})

test('a watched approval is sent after a minute, and a watched ending never', async () => {
  const { subscribe, stand, pass, world } = startNotifier()
  const phone = await subscribe()
  world.lastSeen = () => Date.now()
  stand('approval', 'turnEnded')
  await pass(59)
  expect(kindsIn(phone)).toEqual([])
  await pass(1)
  expect(kindsIn(phone)).toEqual(['approval'])
  await pass(DAY)
  expect(kindsIn(phone)).toEqual(['approval'])
})

test('an ending is sent after all if the watcher is not heard from again', async () => {
  const { subscribe, stand, pass, world } = startNotifier()
  const phone = await subscribe()
  const heard = Date.now()
  world.lastSeen = () => heard
  stand('turnEnded')
  await pass(30)
  expect(kindsIn(phone)).toEqual(['turnEnded'])
})

test('a runner is told of once, if it had work and stays away for a minute', async () => {
  const { subscribe, pass, world, topic, notifier } = startNotifier()
  const phone = await subscribe()
  const away = async (seconds: number) => {
    for (const online of [false, false, true]) {
      world.online = online
      notifier().lostRunners.review()
      await pass(seconds / 2)
    }
  }
  await away(58)
  expect(phone.messages).toEqual([])
  await away(DAY)
  topic.status = 'endTurn'
  await away(DAY)
  expect(phone.messages).toEqual([{ type: 'runnerLost', topic: 't', runner: 'r', badge: 0 }])
})

test('no timer outlives a push, and a silent service is given up after 10 s', async () => {
  const { subscribe, notifier } = startNotifier()
  await subscribe()
  vi.useRealTimers().useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  // In workerd this is a timer like any other, and a pending timer keeps an object awake.
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    const controller = new AbortController()
    setTimeout(() => controller.abort(), ms)
    return controller.signal
  })
  onTestFinished(() => timeout.mockRestore())
  await notifier().test('phone')
  expect(vi.getTimerCount()).toBe(0)

  vi.stubGlobal('fetch', async (_url, { signal }) => {
    vi.advanceTimersByTime(10_000)
    signal.throwIfAborted()
  })
  await expect(notifier().test('phone')).rejects.toThrow('did not answer (timed out)')
})
