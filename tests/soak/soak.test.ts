import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ON_REAL_PHARO } from '../support/pharo/driver.ts'
import { audit, type Evidence, groupBy } from './audit.ts'
import { Dice } from './dice.ts'
import { FAULTS, type Fault, schedule } from './faults.ts'
import { auditLook } from './images/audit.ts'
import { Team } from './images/team.ts'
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
const BOUND_MS = 180_000 + KILLS * 20_000
const MB = 1024 * 1024
const NO_FINDINGS = { lost: [], doubled: [], untrue: [], crashes: [] }

const startedAt = Date.now()
const dice = new Dice(SEED)
const ledger = new Ledger()
const people: Person[] = []
const struck: Fault[] = []
let rig: Rig
let team: Team
let prompting = true
let pace: NodeJS.Timeout
let evidence: Evidence

function say(text: string) {
  process.stdout.write(
    `${String(Math.round((Date.now() - startedAt) / 1000)).padStart(4)} s  ${text}\n`,
  )
}

function sizes(groups: Record<string, readonly unknown[]>, between = ', ') {
  return Object.entries(groups)
    .map(([name, { length }]) => `${length} ${name}`)
    .join(between)
}

function tally(names: readonly string[], between?: string) {
  return sizes(Object.fromEntries(groupBy(names, String)), between)
}

/** Strikes a system that is at work, at a moment that it cannot foresee. */
async function strike(fault: Fault) {
  await rig.progress()
  await sleep(dice.below(300))
  await FAULTS[fault]({ rig, people, team, dice })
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
    const images = ON_REAL_PHARO ? process.env.PHARO_IMAGE : 'the stand-in for Pharo'
    say(`${KILLS} faults from seed ${SEED}; ${DEVICES} devices, ${TOPICS} topics; ${images}`)
    rig = await Rig.create()
    await rig.start()
    for (let index = 1; index <= DEVICES; index++) {
      people.push(await Person.join(rig, `Device ${index}`, ledger, new Dice(SEED + index)))
    }
    const create = (_: unknown, index: number) =>
      people[0].client.createTopic({ title: `Topic ${index}`, agent: 'soak' })
    const topics = await Promise.all(Array.from({ length: TOPICS }, create))
    for (const person of people) await person.open(topics)
    team = await Team.join(rig, SEED + DEVICES + 1)
    team.start()
    pace = setInterval(() => {
      for (const person of people) {
        if (prompting) person.act()
        person.answer()
      }
    }, 40)
  })

  afterAll(async () => {
    clearInterval(pace)
    void team?.stop()
    for (const { client } of people) client.close()
    await rig?.stop()
  })

  test('work goes on after every fault', async ({ onTestFailed }) => {
    onTestFailed(() => say(`Faults so far: ${struck.join(', ')}\n${rig.runnerErrors}`))
    for (const fault of schedule(KILLS, dice)) {
      await strike(fault)
      // A long run need not end before it shows a finding.
      expect(team.findings).toEqual(NO_FINDINGS)
      if (struck.length % 10 > 0) continue
      say(`${struck.length} faults, ${ledger.prompts.size} prompts, ${team.count('edits')} edits`)
    }
    await rig.progress()
    say(`Faults: ${tally(struck)}`)
  })

  test('no definition is lost or doubled, and every sync reported what was so', async () => {
    await team.stop()
    const { done, refusals, savesPutBack } = team
    const gists = refusals.map((text) => text.replace(/own:\w+|\S*[/>]\S+|\d+/g, '…').slice(0, 70))
    say(`Work in images: ${tally(done)}; ${savesPutBack} interrupted saves put back`)
    say(`Refused:\n${tally(gists, '\n')}`)
    prompting = false
    await team.workUndisturbed()
    prompting = true
    say(`Definitions: ${team.count('edits')} edits, ${team.count('conflicts')} conflicts`)
    say(
      `Reports checked: ${team.count('reports')}, of which ${team.count('inSync')} said "in sync"`,
    )
    say(`Found in images: ${sizes(team.findings)}`)
    expect(team.findings).toEqual(NO_FINDINGS)
  })

  test('the audit of images notices evidence that has been spoilt', () => {
    const { lastLook: look } = team.developers[0]
    const empty = { versions: new Map(), repeated: [] }
    const twice = { ...look.files, repeated: [...look.files.versions.keys()] }
    expect(auditLook({ ...look, image: empty }).untrue).not.toEqual([])
    expect(auditLook({ ...look, files: empty }).lost).not.toEqual([])
    expect(auditLook({ ...look, files: empty, image: empty, filed: new Map() }).lost).not.toEqual(
      [],
    )
    expect(auditLook({ ...look, files: twice }).doubled).not.toEqual([])
  })

  test('each image has one VM, and no folder is left without its image', async () => {
    const files = team.developers.map(({ imageFile }) => imageFile)
    await patiently(() => team.leftovers().length === 0)
    say(`Orphaned folders and files: ${team.leftovers().length}`)
    expect(team.leftovers()).toEqual([])
    const running = rig.vms().map(({ file }) => file)
    expect(running.sort()).toEqual([...new Set(files)].sort())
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
    say(`Found: ${sizes(findings)}`)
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
