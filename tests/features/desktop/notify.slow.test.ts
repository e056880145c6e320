import { expect, onTestFinished, test } from 'vitest'
import { changePush, readPush } from '../../../shared/features/notifications/client.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { startPushService } from '../../support/push-service.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, textsOf } from '../../support/topics.ts'

test('a debugger in the image notifies once, from the latest topic that asks for it', async () => {
  const [push, pharo] = await Promise.all([startPushService(), startPharo()])
  const settings = { notifyOfDebuggers: true }
  const stack = await startStack({ push, pharo, settings, codingAgents: [scripted] })
  onTestFinished(async () => {
    await stack.stop()
    await Promise.all([push.stop(), pharo.stop()])
  })
  const client = await stack.client()
  await client.until(() => client.runners.value[0]?.image?.state === 'running')
  const [older, wanted, silent] = [
    await newTopic(client, 'Older'),
    await newTopic(client, 'Wanted'),
    await newTopic(client, 'Silent'),
  ]
  await silent.topic.control('changeTopicSettings', { changes: { notifyOfDebuggers: false } })
  const device = await stack.membership()
  const inbox = push.subscribe((await readPush(device)).publicKey)
  await changePush(device, { subscription: inbox.subscription })

  pharo.feed.noteDebugger('0123abcd', 'ZeroDivide')
  expect(await inbox.next()).toMatchObject({ type: 'alert', topic: wanted.info.id })
  const notices = ({ topic }) => textsOf(topic, 'system').filter((text) => /debugger/.test(text))
  await expect
    .poll(() => notices(wanted))
    .toEqual([expect.stringMatching(/opened in Pharo: ZeroDivide\n.* @debugger:0123abcd /)])
  expect([older, silent].flatMap(notices)).toEqual([])
})
