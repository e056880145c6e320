// npm run simulate [-- --from N --count N --jobs N], or [-- --seed N] to replay one with its trace.
import { availableParallelism } from 'node:os'
import { parseArgs } from 'node:util'
import { bundleSimulator } from './launch.mjs'

const SEEDS_PER_PROCESS = 5_000
const FAILURES_SHOWN = 20
const PROGRESS_MS = 10_000

function readOptions() {
  const names = ['seed', 'from', 'count', 'jobs']
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]))
  try {
    const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
      if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`--${name} takes a whole number from 1.`)
      return [name, Number(text)]
    })
    return { from: 1, count: 100_000, jobs: availableParallelism(), ...Object.fromEntries(given) }
  } catch (error) {
    console.error(`${error.message}\nUse --seed N, or any of --from N, --count N and --jobs N.`)
    process.exit(2)
  }
}

async function replay(simulator, seed) {
  let failed = false
  for await (const { trace, violations } of simulator.run(seed, 1, 'trace')) {
    failed = violations?.length > 0
    console.log(trace ?? `Seed ${seed} ${failed ? 'failed' : 'passed'}.`)
  }
  return failed
}

async function sweep(simulator, { from, count, jobs }) {
  const totals = { seeds: 0, 'seeds failed': 0, lost: 0, doubled: 0, kills: 0, faults: 0 }
  const details = {}
  const add = (table, name, amount = 1) => {
    table[name] = (table[name] ?? 0) + amount
  }
  const record = ({ seed, counts, violations }) => {
    totals.seeds++
    for (const [name, amount] of Object.entries(counts)) {
      add(details, name, amount)
      if (name.startsWith('fault')) totals.faults += amount
      if (name.endsWith('killed')) totals.kills += amount
    }
    for (const { kind } of violations) add(totals, kind)
    if (violations.length === 0 || ++totals['seeds failed'] > FAILURES_SHOWN) return
    console.log(`Seed ${seed} failed: ${violations[0].kind}: ${violations[0].message}`)
  }
  const start = performance.now()
  const seconds = () => Math.round((performance.now() - start) / 1000)
  const progress = setInterval(() => {
    console.error(`${totals.seeds} of ${count}, ${totals['seeds failed']} failed, ${seconds()} s`)
  }, PROGRESS_MS).unref()
  const share = Math.min(SEEDS_PER_PROCESS, Math.ceil(count / jobs))
  let next = from
  const work = async () => {
    while (next < from + count) {
      const first = next
      next = Math.min(first + share, from + count)
      for await (const result of simulator.run(first, next - first)) record(result)
    }
  }
  await Promise.all(Array.from({ length: jobs }, work))
  clearInterval(progress)
  const rows = [
    ...Object.entries(details).sort(),
    ...Object.entries(totals),
    ['seconds', seconds()],
  ]
  for (const [name, amount] of rows) console.log(amount.toLocaleString('en').padStart(12), name)
  if (totals['seeds failed'] > 0) console.log('Replay one with `npm run simulate -- --seed N`.')
  return totals['seeds failed'] > 0
}

const options = readOptions()
const simulator = await bundleSimulator()
try {
  const failed = await (options.seed ? replay(simulator, options.seed) : sweep(simulator, options))
  process.exitCode = failed ? 1 : 0
} finally {
  await simulator.remove()
}
