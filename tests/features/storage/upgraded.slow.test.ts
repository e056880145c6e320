import { expect, test } from 'vitest'
import { bringBack, offloadTopics } from '../../../shared/features/storage/client.ts'
import { storageUse } from '../../../shared/features/storage/usage.ts'
import { describeItem } from '../../../shared/transcript/describe.ts'
import { openTopic } from '../../support/topics.ts'
import { machineWith, readPart, serveOnFreePort } from '../../upgrades/sets.ts'
import { sizeOf } from './support.ts'

test('what 0.1.0 stored is measured, offloaded and brought back', async () => {
  const { topics, blob } = readPart('0.1.0', 'contents')
  const [{ items, ...address }] = topics
  const stack = await machineWith('0.1.0')
  await serveOnFreePort(stack)
  const client = await stack.client()
  expect(await storageUse(client)).toMatchObject({ unmeasured: 0 })
  expect(await sizeOf(client, address)).toMatchObject({ offloaded: false, freeable: true })

  async function expectWhole() {
    const topic = await openTopic(client, address)
    await topic.loadAll()
    const shown = topic.items.value.map((item) => [item.kind, describeItem(item)])
    expect(shown.slice(0, items.length)).toEqual(items)
    expect(Buffer.from(await topic.readBlob(blob)).toString()).toBe('A note')
    client.closeTopic(topic)
  }
  await stack.runner.start()
  await client.until(() => client.isRunnerOnline(address.runner))
  // The set holds a queued prompt, whose turn may change the topic during the first try.
  await expect
    .poll(async () => (await offloadTopics(client, { topics: [address] }))[0].error)
    .toBeUndefined()
  expect((await sizeOf(client, address)).offloaded).toBe(true)
  await expectWhole()
  await bringBack(client, address)
  await stack.runner.stop()
  await expectWhole()
})
