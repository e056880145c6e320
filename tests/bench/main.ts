// npm run bench [-- NAME…] runs the files in measures/. The table goes to standard error and the
// JSON to standard output.
import { readdirSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename } from 'node:path'
import { IS_APART, measureApart } from './apart.ts'
import type { Figure, Measure } from './figures.ts'
import { table } from './table.ts'

interface MeasureFile {
  readonly measure: Measure
  /** From a measure that runs another product's program, which then gets no network. */
  readonly installPeer?: () => Promise<void>
}

const known = readdirSync(new URL('measures', import.meta.url)).map((file) => basename(file, '.ts'))
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = wanted.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no measure called ${unknown}. Choose from: ${known.join(', ')}.`)
  process.exit(2)
}

const seconds = () => Math.round(performance.now() / 1000)
const figures: Figure[] = []
for (const [index, name] of wanted.entries()) {
  const place = process.env.BENCH_APART ?? `${index + 1}/${wanted.length}`
  const progress = (doing: string) => console.error(`[${place}] ${name}: ${doing}`)
  try {
    const { measure, installPeer }: MeasureFile = await import(`./measures/${name}.ts`)
    if (installPeer && !IS_APART) {
      await installPeer().catch((error) => progress(`going on without its peer. ${error.message}`))
      figures.push(...(await measureApart(name, place)))
    } else figures.push(...(await measure(progress)))
  } catch (error) {
    console.error(`${name} could not be measured:`, error)
    process.exitCode = 1
  }
  if (!IS_APART) progress(`done, ${seconds()} s from the start`)
}

if (!IS_APART) console.error(`\n${table(figures)}\n`)
const machine = { node: process.version, platform: process.platform, cores: availableParallelism() }
console.log(JSON.stringify({ ...machine, seconds: seconds(), figures }))
