// The bundle's entry: `node BUNDLE FROM[,FROM…] COUNT [trace|first|histories]` prints JSON, a line a seed.
// It must come before any schema is made. They then parse the same, and faster.
import 'zod/compile'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { HISTORIES } from './histories.ts'
import { installGlobals } from './platform/globals.ts'
import { checkPromises } from './promises.ts'
import { comeToRest } from './rest.ts'
import { Timeline } from './timeline.ts'
import { World } from './world.ts'

// Small enough that a short conversation needs several pages, blobs and acknowledgements.
Object.assign(LIMITS, {
  pageChars: 2_000,
  firstPageChars: 700,
  inlineChars: 200,
  ackChars: 2_000,
  unreadChars: 24_000,
})

// The reader has gone, as when a trace is piped to `head`.
process.stdout.on('error', () => process.exit(1))

const print = (value: object) => process.stdout.write(`${JSON.stringify(value)}\n`)

async function simulate(seed: number, traced: boolean, history?: string) {
  const timeline = new Timeline(seed, traced ? (trace) => print({ trace }) : undefined)
  const crashed = (error) => timeline.violate('crash', error?.stack ?? String(error))
  installGlobals(timeline)
  process.on('unhandledRejection', crashed).on('uncaughtException', crashed)
  const world = new World(timeline, history && 'laptop')
  try {
    await timeline.finish('Pairing', world.setUp())
    await (history ? world.follow(HISTORIES[history]) : world.storm())
    await comeToRest(world)
    if (timeline.violations.length === 0) await timeline.finish('Reading', checkPromises(world))
  } catch (error) {
    crashed(error)
  }
  process.off('unhandledRejection', crashed).off('uncaughtException', crashed)
  world.relay.close()
  return { seed, history, counts: timeline.counts, violations: timeline.violations }
}

const [starts, count, mode] = process.argv.slice(2)
const seeds = starts
  .split(',')
  .flatMap((start) => Array.from({ length: Number(count) }, (_, step) => Number(start) + step))
// Stacks are the dearest part of a refusal, and a replay has them.
if (mode !== 'trace') Error.stackTraceLimit = 0
for (const seed of seeds) {
  if (mode === 'histories') {
    for (const history of Object.keys(HISTORIES)) print(await simulate(seed, false, history))
    continue
  }
  const result = await simulate(seed, mode === 'trace')
  print(result)
  if (mode === 'first' && result.violations.length > 0) break
}
