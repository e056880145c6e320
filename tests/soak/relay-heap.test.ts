import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Miniflare } from 'miniflare'
import { expect, onTestFinished, test } from 'vitest'
import WebSocket from 'ws'
import { startRunner } from '../../runner/core/start.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { workerOptions } from '../../runner/hosting/serve/worker-options.ts'
import { enrolFirstDevice } from '../../shared/client/device/enrol.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { memoryStore } from '../../shared/client/platform/platform.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { Puppet } from '../bench/cost/puppet.ts'
import { BIN } from '../support/processes.ts'
import { openApprovals, openTopic } from '../support/topics.ts'

const VISITS = 40
const TURNS_A_VISIT = 10
const REPLY = 'word '.repeat(800)
const OPTIONS = [{ id: 'yes', label: 'Yes', kind: 'allow_once' }]
const KB = 1024

/** The size of all that the Worker can still reach. Its resident size would count garbage too. */
async function reachableBytes(miniflare: Miniflare) {
  const socket = new WebSocket(
    `ws://${(await miniflare.getInspectorURL()).host}/core:user:pharo-relay`,
  )
  await once(socket, 'open')
  let text = ''
  const taken = new Promise((resolve) => {
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(String(data))
      if (method === 'HeapProfiler.addHeapSnapshotChunk') text += params.chunk
      if (id === 1) resolve(undefined)
    })
  })
  socket.send(JSON.stringify({ id: 1, method: 'HeapProfiler.takeHeapSnapshot' }))
  await taken
  socket.close()
  const { snapshot, nodes } = JSON.parse(text)
  const fields = snapshot.meta.node_fields
  const sizes = nodes.filter((_, at) => fields[at % fields.length] === 'self_size')
  return sizes.reduce((sum, size) => sum + size, 0)
}

test("the Worker's heap is level over thousands of frames and many sockets", async () => {
  const dir = await mkdtemp(join(tmpdir(), 'relay-heap-'))
  const secret = 'the secret of a watched relay'
  const miniflare = new Miniflare({
    ...workerOptions(join(BIN, '../..'), secret),
    host: '127.0.0.1',
    port: 0,
    inspectorPort: 0,
    cf: false,
  })
  const platform = nodePlatform({ store: memoryStore() })
  await enrolFirstDevice(platform, {
    url: (await miniflare.ready).origin,
    secret,
    name: 'Workstation',
  })
  const membership = await Membership.load(platform)
  const puppet = new Puppet()
  await writeFile(join(dir, 'ab-settings.json'), JSON.stringify({ keepAwake: false }))
  const place = { root: dir, dataDir: join(dir, 'runner'), allowDirs: [] }
  const runner = await startRunner(
    { membership, ...place, name: 'Workstation', report: console.error },
    puppet,
  )
  onTestFinished(async () => {
    await runner.stop()
    await miniflare.dispose()
    await rm(dir, { recursive: true, force: true, maxRetries: 5 })
  })

  async function visit() {
    const client = await RelayClient.open(platform)
    await client.until(() => client.runners.value.length > 0)
    const [known] = client.topics.value
    const address = known ?? (await client.createTopic({ title: 'Topic', agent: 'puppet' }))
    const topic = await openTopic(client, address)
    for (let turn = 0; turn < TURNS_A_VISIT; turn++) {
      const prompted = puppet.nextTurn()
      const { id } = topic.prompt(REPLY)
      const { agent, finish } = await prompted
      agent.text('agent', REPLY)
      const call = { id, title: 'Edit', category: 'edit', status: 'pending', output: [] }
      const answered = agent.ask(call, OPTIONS)
      const [approval] = await openApprovals(topic)
      topic.answer(approval.id, 'yes')
      await answered
      finish()
      await topic.turnEnd(id)
    }
    client.close()
  }

  const heaps = []
  for (let round = 0; round < 4; round++) {
    for (let count = 0; count < VISITS; count++) await visit()
    heaps.push(await reachableBytes(miniflare))
  }
  console.log(`The Worker's heap: ${heaps.map((bytes) => Math.round(bytes / KB)).join(', ')} kB`)
  // The first round compiles code. Keeping the prompts of the others would take over 6,000 kB.
  expect(heaps[3] - heaps[0]).toBeLessThan(200 * KB)
})
