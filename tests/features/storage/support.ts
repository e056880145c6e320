import { randomBytes } from 'node:crypto'
import { Home } from '../../../runner/home/home.ts'
import { nodePlatform } from '../../../runner/home/platform.ts'
import { enrolFirstDevice } from '../../../shared/client/device/enrol.ts'
import { exportTopic } from '../../../shared/features/export/client.ts'
import { topicSizes } from '../../../shared/features/storage/usage.ts'
import { startMeteredRelay } from '../../support/metered-relay.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openTopic, runTurn } from '../../support/topics.ts'

export const PASSPHRASE = { PHARO_RELAY_PASSPHRASE: 'several plain words' }

/** A real runner, and a relay on workerd that can be made full. */
export async function startMeteredStack() {
  const relay = await startMeteredRelay()
  const agent = { ...scripted, env: { SCRIPTED_FORKS: 'any' } }
  const stack = await startStack({ relay: false, codingAgents: [agent] })
  await enrolFirstDevice(nodePlatform(await Home.create(stack.home)), { ...relay, name: 'Laptop' })
  await stack.runner.start()
  return { relay, stack, client: await stack.client() }
}

/** Adds a turn of several pages of the log, and a blob. */
export function longTurn(topic, phrase: string) {
  const filler = { say: 'Some more words. '.repeat(8000) }
  return runTurn(topic, script([{ say: `${phrase}. ` }, filler, { bigTool: 40_000 }, filler]))
}

/** An archived topic with a long log and an attachment, which this device has closed. */
export async function archivedTopic(client, title: string) {
  const { topic, info } = await newTopic(client, title)
  const file = Buffer.concat([Buffer.from('%PDF-1.4'), randomBytes(300_000)])
  const attachment = await topic.attach('notes.pdf', new Blob([file]))
  await longTurn(topic, `The secret of ${title}`)
  await topic.control('archive', { archived: true })
  await client.until(() => client.topics.value.find(({ id }) => id === info.id)?.archived)
  client.closeTopic(topic)
  const read = (reader) => readWhole(reader, info, attachment)
  return { info, read, whole: await read(client) }
}

/** All that a reader can get of a topic. */
async function readWhole(client, info, attachment) {
  const topic = await openTopic(client, info)
  try {
    let json = ''
    for await (const piece of exportTopic(topic, 'json')) json += piece
    const file = Buffer.from(await topic.readBlob(attachment.blob)).toString('base64')
    return { items: JSON.parse(json).items, file }
  } finally {
    client.closeTopic(topic)
  }
}

export async function sizeOf(client, { id }) {
  return (await topicSizes(client))[id]
}
