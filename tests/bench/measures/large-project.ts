// The runner's CPU for a turn that changes nothing, and its peak memory, in a generated project of
// the shape of Pharo's own `src`: 9,375 files, 90,000 methods and 30 MB. The image is the stand-in.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SETTLED_AFTER_MS } from '../../../runner/system/files/stamps.ts'
import { classText } from '../../features/sync/support.ts'
import { type Definitions, keyOf } from '../../support/pharo/definitions.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'

const PACKAGES = 375
const CLASSES = 24
const METHODS = 10
const TURNS = 3
const GIT_RUNS = 20
const TICK_MS = 10
const QUIET_MS = 500

export const measure: Measure = async (progress) => {
  if (process.platform !== 'linux') {
    progress('left out, since it reads /proc')
    return []
  }
  const figures: Figure[] = []
  for (const withImage of [false, true]) {
    const kind = withImage ? 'with an image' : 'with no image'
    progress(kind)
    const tenth = await measureProject(Math.round(PACKAGES / 10), withImage)
    const { cpu, gitStatus, peak } = await measureProject(PACKAGES, withImage)
    const turn = { measure: `CPU for a turn that changes none of 9,375 files, ${kind}`, unit: 'ms' }
    figures.push(
      {
        ...turn,
        ours: cpu,
        others: { 'a tenth of it': tenth.cpu },
        target: atMost(cpu.median / tenth.cpu.median, 10, '× a tenth'),
      },
      {
        ...turn,
        ours: cpu,
        others: { 'git status': gitStatus },
        target: atMost(cpu.median / gitStatus.median, 3, '× git status'),
      },
      {
        measure: `Runner's peak memory in 9,375 files, ${kind}`,
        unit: 'MB',
        ours: peak,
        target: atMost(peak.median, 400, ' MB'),
      },
    )
  }
  return figures
}

async function measureProject(count: number, withImage: boolean) {
  const names = Array.from({ length: count }, (_, n) => `Part${n}`)
  const pharo = await startWith(names)
  // The look that follows a turn is part of its cost.
  const settings = { watcherMessageThrottleSeconds: 0 }
  const stack = await startStack({
    pharo: withImage ? pharo : undefined,
    codingAgents: [scripted],
    settings,
    env: { NODE_OPTIONS: '--max-old-space-size=1024' },
  })
  try {
    const pid = String(stack.runner.process.child.pid)
    const { topic, dir } = await newTopic(await stack.client(), 'Large')
    const git = (...args: string[]) => execFileSync('git', args, { cwd: dir, env: stack.env })
    writeProject(dir, pharo, names)
    git('init', '-q')
    git('add', '.')
    git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start')

    // Files that were written a moment ago are read again, which would flatter the smaller project.
    await sleep(SETTLED_AFTER_MS)

    const cpu: number[] = []
    // The first turn reads everything for the first time, and counts only for memory.
    for (let turn = 0; turn <= TURNS; turn++) {
      const before = cpuMs(pid)
      const { reason } = await runTurn(topic, 'hello')
      if (reason !== 'done') throw new Error(`A turn ended as ${reason}.`)
      await untilQuiet(pid)
      if (turn > 0) cpu.push(cpuMs(pid) - before)
    }
    if (topic.items.value.some(({ kind }) => kind === 'changes')) {
      throw new Error('A turn had changes, or could not be recorded.')
    }
    git('status')
    const before = cpuMs('self')
    for (let run = 0; run < GIT_RUNS; run++) git('status')
    const gitStatus = spread([(cpuMs('self') - before) / GIT_RUNS])
    return { cpu: spread(cpu), gitStatus, peak: spread([peakMB(pid)]) }
  } finally {
    await stack.stop()
    await pharo.stop()
  }
}

/** Copies the first package, since the stand-in goes through the whole image to load or find one. */
async function startWith(names: readonly string[]) {
  const [first] = names
  const pharo = await startPharo({ packages: { [first]: classesOf(first) } })
  const { memory } = pharo
  const find = memory.definitionsOf.bind(memory)
  const model = JSON.stringify(find(first))
  const copies = new Map<string, Definitions>(
    names.map((name) => [name, JSON.parse(model.replaceAll(first, name))]),
  )
  for (const [name, { classes, methods }] of copies) {
    memory.data.packages.add(name)
    for (const each of classes) memory.data.classes.set(each.name, each)
    for (const each of methods) memory.data.methods.set(keyOf(each), each)
  }
  memory.definitionsOf = (name) => copies.get(name) ?? find(name)
  return pharo
}

function classesOf(home: string) {
  const body = (n: number) =>
    `"Sums the lines that cost more than ${n}, and leaves out those that the customer has sent back."\n\t| sum |\n\tsum := 0.\n\tlines do: [ :line | (line price > ${n} and: [ line isReturned not ]) ifTrue: [ sum := sum + line price ] ].\n\t^ sum`
  const bodies = Array.from({ length: METHODS }, (_, n) => [`total${n}`, body(n)])
  return Array.from({ length: CLASSES }, (_, n) =>
    classText(`${home}Item${n}`, Object.fromEntries(bodies), 'Object', home),
  )
}

function writeProject(dir: string, pharo: Pharo, names: readonly string[]) {
  for (const name of names) {
    const folder = join(dir, 'src', name)
    mkdirSync(folder, { recursive: true })
    for (const [file, text] of Object.entries(pharo.files(name))) {
      writeFileSync(join(folder, file), text)
    }
  }
}

/** In user and system mode, with that of the children that have ended, such as git. */
function cpuMs(pid: string) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ')
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * TICK_MS, 0)
}

function peakMB(pid: string) {
  const kib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]
  return (Number(kib) * 1024) / 1e6
}

async function untilQuiet(pid: string) {
  let before: number
  do {
    before = cpuMs(pid)
    await sleep(QUIET_MS)
  } while (cpuMs(pid) - before > TICK_MS)
}
