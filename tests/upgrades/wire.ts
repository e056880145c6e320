import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { startRunner } from '../../runner/core/start.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { startWorkerd } from '../../runner/hosting/serve/workerd.ts'
import { invite } from '../../shared/client/device/devices.ts'
import { enrolFirstDevice, joinRelay } from '../../shared/client/device/enrol.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { memoryStore, type Platform } from '../../shared/client/platform/platform.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { BIN, minimalEnv } from '../support/processes.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { newTopic, openApprovals, textsOf } from '../support/topics.ts'

export const DIST = join(BIN, '../..')
const SECRET = 'the secret of a fixture relay'

export const newPlatform = () => nodePlatform({ store: memoryStore() })

export async function emptyRelay() {
  const dir = await mkdtemp(join(tmpdir(), 'wire-'))
  onTestFinished(() => rm(dir, { recursive: true, maxRetries: 5 }))
  const dataDir = join(dir, 'relay')
  const workerd = await startWorkerd({ dist: DIST, dataDir, port: 0, secret: SECRET })
  onTestFinished(workerd.stop)
  return { dir, url: `http://127.0.0.1:${workerd.port}` }
}

/** Today's runner and client, both on platforms from `wrap`, use every lane of a relay. */
export async function converse(url: string, dir: string, wrap: (platform: Platform) => Platform) {
  for (const [name, value] of Object.entries(minimalEnv(dir))) vi.stubEnv(name, value)
  const [root, dataDir] = [join(dir, 'root'), join(dir, 'runner')]
  await Promise.all([root, dataDir].map((each) => mkdir(each, { recursive: true })))
  await writeFile(join(root, 'ab-settings.json'), JSON.stringify({ codingAgents: [scripted] }))
  const [laptop, phone] = [wrap(newPlatform()), wrap(newPlatform())]
  const identity = await enrolFirstDevice(laptop, { url, secret: SECRET, name: 'Laptop' })
  const membership = new Membership(laptop, identity)
  const place = { dataDir, root, allowDirs: [] }
  const runner = await startRunner({ ...place, membership, name: 'Laptop', report() {} })
  await joinRelay(phone, { link: (await invite(membership)).link, name: 'Phone' })
  const client = (await RelayClient.open(phone)) as RelayClient
  try {
    await client.until(() => client.isRunnerOnline(identity.id))
    const { topic } = await newTopic(client)
    const attachment = await topic.attach('note.txt', new Blob(['A note']))
    const prompt = `${script([{ ask: 'Edit' }])}\n`
    const sent = topic.prompt(prompt, { attachments: [attachment] })
    const [approval] = await openApprovals(topic)
    await topic.answer(approval.id, 'allow').settled
    const { reason } = await topic.turnEnd(sent.id)
    const note = Buffer.from(await topic.readBlob(attachment.blob)).toString()
    const devices = (await client.devices()).map(({ name }) => name).sort()
    return { reason, said: textsOf(topic, 'agent'), note, devices, unread: topic.unreadable.value }
  } finally {
    client.close()
    await runner.stop()
    vi.unstubAllEnvs()
  }
}

export const CONVERSATION = {
  reason: 'done',
  said: ['Edit: allow\n'],
  note: 'A note',
  devices: ['Laptop', 'Phone'],
  unread: 0,
}
