import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { AgentEvents } from '../../../runner/agents/types.ts'
import { startRunner } from '../../../runner/core/start.ts'
import { nodePlatform } from '../../../runner/home/platform.ts'
import { invite } from '../../../shared/client/device/devices.ts'
import { enrolFirstDevice, joinRelay } from '../../../shared/client/device/enrol.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { memoryStore, type Platform } from '../../../shared/client/platform/platform.ts'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { changePush, readPush } from '../../../shared/features/notifications/client.ts'
import { until } from '../../../shared/support/until.ts'
import { type Counts, startMeteredRelay } from '../../support/metered-relay.ts'
import { Inbox } from '../../support/push-service.ts'
import { Puppet } from './puppet.ts'
import { SteppedTime } from './stepped-time.ts'

export type Office = Awaited<ReturnType<typeof openOffice>>

/** One developer's metered relay, runner and devices. Time passes only when it is told to. */
export async function openOffice() {
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'relay-cost-')))
  const relay = await startMeteredRelay()
  const time = new SteppedTime(relay.readAt)
  const newPlatform = () => time.govern(nodePlatform({ store: memoryStore() }))
  await time.settle()

  const workstation = newPlatform()
  await enrolFirstDevice(workstation, { ...relay, name: 'Workstation' })
  const membership = (await Membership.load(workstation)) as Membership
  const puppet = new Puppet()
  const root = join(dir, 'root')
  const dataDir = join(dir, 'runner')
  await Promise.all([mkdir(root), mkdir(dataDir)])
  await writeFile(join(root, 'ab-settings.json'), JSON.stringify({ keepAwake: false }))
  const runner = await startRunner(
    { membership, root, dataDir, name: 'Workstation', allowDirs: [], report: console.error },
    puppet,
  )
  const runnerOnline = () => until(() => runner.state.value.phase === 'online')
  await runnerOnline()
  const pages = new Set<RelayClient>()

  async function openPage(device: Platform) {
    const page = (await RelayClient.open(device)) as RelayClient
    pages.add(page)
    await page.ready()
    return page
  }

  return {
    time,
    openPage,

    /** A git repository, so that cards carry its state. */
    async newProject() {
      const project = await mkdtemp(join(root, 'project-'))
      execFileSync('git', ['init', '--quiet'], { cwd: project })
      return project
    },

    async pair(name: string) {
      const device = newPlatform()
      await joinRelay(device, { link: (await invite(membership)).link, name })
      return device
    },

    async subscribe({ membership, device }: RelayClient) {
      const { publicKey } = await readPush(membership)
      const { subscription } = new Inbox(`https://fcm.googleapis.com/${device.id}`, publicKey)
      await changePush(membership, { subscription })
    },

    /** Sends a prompt, and resolves when the agent has it. */
    async prompt(topic: TopicClient): Promise<{ agent: AgentEvents; end(): Promise<void> }> {
      const prompted = puppet.nextTurn()
      await topic.prompt('Make the failing test pass.').settled
      const { agent, finish } = await prompted
      await time.settle()
      return {
        agent,
        async end() {
          finish()
          await until(() => [...pages].some(isAtRest))
          await time.settle()
        },
      }
    },

    async reconnectAll() {
      time.cutSockets()
      await time.pass(1_000)
      await Promise.all([runnerOnline(), ...[...pages].filter(isOpen).map((page) => page.ready())])
    },

    /** What `work` adds to the meter. */
    async costOf(work: () => Promise<void>): Promise<Counts> {
      const before = await time.settle()
      await work()
      return difference(await time.settle(), before)
    },

    async close() {
      for (const page of pages) page.close()
      await runner.stop()
      await relay.stop()
      await rm(dir, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

const isOpen = (page: RelayClient) => page.state.value.phase !== 'ended'

const isAtRest = (page: RelayClient) =>
  isOpen(page) && page.topics.value.every(({ turn }) => turn === undefined)

function difference(after: Counts, before: Counts): Counts {
  const units = Object.entries(after).map(([unit, causes]) => {
    const added = Object.entries(causes).map(([cause, n]) => [
      cause,
      n - (before[unit]?.[cause] ?? 0),
    ])
    return [unit, Object.fromEntries(added.filter(([, amount]) => amount !== 0))]
  })
  return Object.fromEntries(units)
}
