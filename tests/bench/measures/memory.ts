// Resident memory at rest, after every conversation has had a turn. Agents are left out, and every
// other process below the one measured is counted.
import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { AGENT } from '../contenders/contender.ts'
import { installHapi, startHapi } from '../contenders/hapi.ts'
import { atMost, type Measure, spread } from '../figures.ts'
import { callTools } from '../workload.ts'

export const installPeer = installHapi

const TOPICS = 20
const TOOL_CALLS = 5
const REST_MS = 8000
const SAMPLES = 5

export const measure: Measure = async (progress) => {
  const codingAgents = [{ name: 'bench', command: [process.execPath, AGENT] }]
  const stack = await startStack({ codingAgents })
  let hapi: Awaited<ReturnType<typeof startHapi>>
  try {
    // First, so that it has the longer rest.
    hapi = await startHapi()
    const session = await hapi?.open()
    if (session) await callTools([await session.view()], TOOL_CALLS)

    progress(`a turn in each of ${TOPICS} topics`)
    const client = await stack.client()
    for (let number = 1; number <= TOPICS; number++) {
      const { topic } = await newTopic(client, `Topic ${number}`, { agent: 'bench' })
      const { reason } = await runTurn(topic, JSON.stringify({ do: 'tools', count: TOOL_CALLS }))
      if (reason !== 'done') throw new Error(`A turn ended as ${reason}.`)
    }
    await sleep(REST_MS)
    const [ours, theirs]: number[][] = [[], []]
    for (let sample = 0; sample < SAMPLES; sample++) {
      ours.push(residentMiB(stack.runner.process.child.pid as number))
      if (session) theirs.push(residentMiB(session.pid))
      await sleep(200)
    }
    const figure = { measure: `Runner's memory, ${TOPICS} idle topics`, unit: 'MiB' }
    if (!session) return [{ ...figure, ours: spread(ours) }]
    const others = { "HAPI's CLI, 1 session": spread(theirs) }
    const target = atMost(spread(ours).median / spread(theirs).median, 1, '× HAPI')
    return [{ ...figure, ours: spread(ours), others, target }]
  } finally {
    await Promise.all([stack.stop(), hapi?.stop()])
  }
}

function residentMiB(root: number) {
  const rows = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,rss=,command='], { encoding: 'utf8' })
    .split('\n')
    .filter((row) => !row.includes(AGENT))
    .map((row) => row.trim().split(/\s+/, 3).map(Number))
  const kibOf = (wanted: number): number =>
    rows.reduce((sum, [pid, parent, kib]) => {
      if (pid === wanted) return sum + kib
      return parent === wanted ? sum + kibOf(pid) : sum
    }, 0)
  const kib = kibOf(root)
  if (kib === 0) throw new Error(`The process ${root} has ended.`)
  return kib / 1024
}
