import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { audit, type Evidence, groupBy } from './audit.ts'
import { Dice } from './dice.ts'
import { FAULTS, type Fault, schedule } from './faults.ts'
import { Ledger, Rows } from './ledger.ts'
import { Person } from './person.ts'
import { patiently, Rig } from './rig.ts'

const KILLS = Number(process.env.SOAK_KILLS ?? 200)
const SEED = Number(process.env.SOAK_SEED ?? 1)
const TOPICS = 4
const DEVICES = 3
const SAMPLES = 10
/** Between two samples of memory. */
const PROMPTS = KILLS
const BOUND_MS = 180_000 + KILLS * 10_000
const MB = 1024 * 1024

const startedAt = Date.now()
const dice = new Dice(SEED)
const ledger = new Ledger()
const people: Person[] = []
const struck: Fault[] = []
let rig: Rig
let prompting = true
let pace: NodeJS.Timeout
let evidence: Evidence

function say(text: string) {
  process.stdout.write(
    `${String(Math.round((Date.now() - startedAt) / 1000)).padStart(4)} s  ${text}\n`,
  )
}

function tally(names: readonly string[]) {
  return [...groupBy(names, String)].map(([name, { length }]) => `${length} ${name}`).join(', ')
}

/** Strikes a system that is at work, at a moment that it cannot foresee. */
async function strike(fault: Fault) {
  await rig.progress()
  await sleep(dice.below(300))
  await FAULTS[fault]({ rig, people, dice })
  struck.push(fault)
}

function unrest() {
  return people.flatMap(({ client, topics }) =>
    topics.flatMap((topic) => {
      const { card, approvals = [] } = topic.head.peek()
      const state = {
        phase: topic.state.peek().phase,
        status: card?.status,
        listed: client.topics.peek().find(({ id }) => id === topic.id)?.status,
        open: approvals.length + topic.pending.peek().length + client.unsent.peek(),
      }
      const atRest = Object.values(state).join() === 'online,endTurn,endTurn,0'
      return atRest ? [] : [{ device: client.device.name, topic: card?.title, ...state }]
    }),
  )
}

async function readAfresh(): Promise<Evidence> {
  const rows = new Rows()
  const client = await rig.stack.client({ wrap: (it) => ({ ...it, dial: rows.watch(it.dial) }) })
  const transcripts = new Map()
  for (const address of people[0].topics) {
    const topic = client.openTopic({ id: address.id, runner: address.runner })
    await topic.loadAll()
    transcripts.set(topic.id, topic.items.peek())
  }
  const turnsEnded = await rows.turnsEnded(client.membership.keyring)
  return { ledger, facts: rig.facts, transcripts, rows, turnsEnded }
}

// Processes are found and measured through /proc.
describe.runIf(process.platform === 'linux')('the soak', { timeout: BOUND_MS }, () => {
  beforeAll(async () => {
    say(`${KILLS} faults from seed ${SEED}; ${DEVICES} devices, ${TOPICS} topics`)
    rig = await Rig.create()
    await rig.start()
    for (let index = 1; index <= DEVICES; index++) {
      people.push(await Person.join(rig, `Device ${index}`, ledger, new Dice(SEED + index)))
    }
    const create = (_: unknown, index: number) =>
      people[0].client.createTopic({ title: `Topic ${index}`, agent: 'soak' })
    const topics = await Promise.all(Array.from({ length: TOPICS }, create))
    for (const person of people) await person.open(topics)
    pace = setInterval(() => {
      for (const person of people) {
        if (prompting) person.act()
        person.answer()
      }
    }, 40)
  })

  afterAll(async () => {
    clearInterval(pace)
    for (const { client } of people) client.close()
    await rig?.stop()
  })

  test('work goes on after every fault', async ({ onTestFailed }) => {
    onTestFailed(() => say(`Faults so far: ${struck.join(', ')}\n${rig.runnerErrors}`))
    for (const fault of schedule(KILLS, dice)) {
      await strike(fault)
      if (struck.length % 10 === 0) say(`${struck.length} faults, ${ledger.prompts.size} prompts`)
    }
    await rig.progress()
    say(`Faults: ${tally(struck)}`)
  })

  test('memory is flat in a runner and a workerd that live long under load', async () => {
    const samples = []
    for (let sample = 1; sample <= SAMPLES; sample++) {
      const goal = ledger.prompts.size + PROMPTS
      await strike(
        (['agent killed', "device's link cut", "runner's link cut"] as const)[sample % 3],
      )
      while (ledger.prompts.size < goal) await rig.progress()
      const now = await rig.memory()
      samples.push(now)
      const runner = `runner's heap ${(now.runnerHeap / MB).toFixed(1)} MB, ${now.runnerFiles} files`
      const workerd = `workerd ${(now.workerdResident / MB).toFixed(0)} MB, ${now.workerdFiles} files`
      say(`${ledger.prompts.size} prompts: ${runner}; ${workerd}`)
    }
    // The first samples are taken while code is still being compiled and caches are filling.
    const least = (from: number, key: string) =>
      Math.min(...samples.slice(from, from + 3).map((sample) => sample[key]))
    const growth = (key: string) => least(SAMPLES - 3, key) - least(2, key)
    // In a full run, keeping the text of the replies between those samples would take over 7 MB.
    expect(growth('runnerHeap')).toBeLessThan(2 * MB)
    expect(growth('workerdResident')).toBeLessThan(64 * MB)
    // Sockets that are redialling and agents that are starting move these by about ten.
    expect(growth('runnerFiles')).toBeLessThan(16)
    expect(growth('workerdFiles')).toBeLessThan(16)
  })

  test('every topic comes to rest, on every device', async () => {
    prompting = false
    await patiently(() => unrest().length === 0)
    expect(unrest()).toEqual([])
  })

  test('nothing is lost, doubled, run twice or left hanging', async () => {
    evidence = await readAfresh()
    const items = [...evidence.transcripts.values()].flat()
    const ends = items.flatMap((item) => (item.kind === 'turnEnd' ? item.reason : []))
    const verdicts = items.flatMap((item) =>
      item.kind === 'approval' ? `${item.verdict?.reason}` : [],
    )
    const withdrawn = [...ledger.prompts.values()].filter((it) => it.withdrawal === 'granted')
    const findings = audit(evidence)
    say(`Prompts: ${ledger.prompts.size} sent, ${withdrawn.length} withdrawn; ${tally(ends)}`)
    say(`Approvals: ${tally(verdicts)}`)
    say(`Log: ${ledger.rows.seen.size} rows seen by devices, ${items.length} items`)
    say(
      `Found: ${Object.entries(findings)
        .map(([name, all]) => `${all.length} ${name}`)
        .join(', ')}`,
    )
    expect(findings).toEqual({ lost: [], doubled: [], ranTwice: [], hanging: [], untrue: [] })
    expect(ends).toContain('done')
    // A kill costs the turn that it hits and no other.
    const failures = items.filter((item) => item.kind === 'turnEnd' && item.reason === 'failed')
    const agentKills = struck.filter((fault) => fault === 'agent killed').length
    expect(failures.length, tally(failures.map(({ detail }) => detail))).toBeLessThanOrEqual(
      agentKills,
    )
  })

  test('every device shows the same transcript', async () => {
    for (const topic of people.flatMap(({ topics }) => topics)) {
      await topic.loadAll()
      expect(topic.items.peek()).toEqual(evidence.transcripts.get(topic.id))
    }
  })

  test('the audit notices evidence that has been spoilt', () => {
    const { facts, transcripts, turnsEnded } = evidence
    const edited = (edit) => {
      const changed = [...transcripts].map(([id, items]) => [id, items.flatMap(edit)] as const)
      return audit({ ...evidence, transcripts: new Map(changed) })
    }
    expect(audit({ ...evidence, facts: [...facts, ...facts] }).ranTwice).not.toEqual([])
    expect(audit({ ...evidence, turnsEnded: [...turnsEnded, ...turnsEnded] }).doubled).not.toEqual(
      [],
    )
    expect(audit({ ...evidence, rows: new Rows() }).lost).not.toEqual([])
    expect(edited((item) => (item.kind === 'agent' ? [] : item)).lost).not.toEqual([])
    expect(edited((item) => (item.kind === 'agent' ? [item, item] : item)).doubled).not.toEqual([])
    expect(edited((item) => (item.kind === 'turnEnd' ? [] : item)).hanging).not.toEqual([])
    expect(edited((item) => ({ ...item, verdict: undefined })).untrue).not.toEqual([])
  })

  test('no process is left without its owner', async () => {
    await patiently(() => rig.orphans().length === 0)
    expect(rig.orphans()).toEqual([])
    await rig.killEverything()
    await patiently(() => rig.orphans().length === 0)
    say(`Orphans: ${rig.orphans().length}`)
    expect(rig.orphans()).toEqual([])
  })
})
