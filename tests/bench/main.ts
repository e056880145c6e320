// npm run bench [-- NAME…] runs the files in measures/. The table goes to standard error and the
// JSON to standard output.
import { readdirSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename } from 'node:path'
import type { Figure, Measure } from './figures.ts'
import { table } from './table.ts'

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
  const progress = (doing: string) =>
    console.error(`[${index + 1}/${wanted.length}, ${seconds()} s] ${name}: ${doing}`)
  try {
    const { measure }: { measure: Measure } = await import(`./measures/${name}.ts`)
    figures.push(...(await measure(progress)))
  } catch (error) {
    console.error(`${name} could not be measured:`, error)
    process.exitCode = 1
  }
}

console.error(`\n${table(figures)}\n`)
const machine = { node: process.version, platform: process.platform, cores: availableParallelism() }
console.log(JSON.stringify({ ...machine, seconds: seconds(), figures }))
