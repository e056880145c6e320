// Checks that every class and selector in our Smalltalk exists, undeprecated, in Pharo 12 and 13.
// Usage: check-smalltalk.mjs TABLES [SOURCE]. docs/testing.md gives the tables' format.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { readClass } from './smalltalk-names.mjs'

const [tables, source = fileURLToPath(new URL('../runner/smalltalk', import.meta.url))] =
  process.argv.slice(2)
if (!tables) {
  console.error('Give the folder that holds pharo12.tsv.gz, pharo13.tsv.gz and interop.tsv.gz.')
  process.exit(2)
}

/** The globals that are not classes, each with its class. */
const GLOBALS = {
  Smalltalk: 'SmalltalkImage',
  Processor: 'ProcessorScheduler',
  SourceFiles: 'SourceFileArray',
}

const ours = readdirSync(source, { recursive: true })
  .filter((file) => file.endsWith('.class.st'))
  .map((file) => readClass(readFileSync(join(source, file), 'utf8')))

const parse = (bytes) =>
  String(bytes)
    .split('\n')
    .map((line) => line.split('\t'))
const rowsOf = (table) => parse(gunzipSync(readFileSync(join(tables, `${table}.tsv.gz`))))

/** What we use of projects that the tables lack. `npm run test:pharo` checks these on Pharo. */
const LISTED = fileURLToPath(new URL('pharo-names', import.meta.url))
const listedRows = readdirSync(LISTED).flatMap((file) => parse(readFileSync(join(LISTED, file))))

function apiOf(version) {
  const [classes, methods, selectors] = [new Map(), new Map(), new Set()]
  const ourRows = ours.flatMap(({ name, superclass, methods: defined }) => [
    [name, 'superclass', superclass, '0'],
    ...defined.map(({ side, selector }) => [name, side, selector, '0']),
  ])
  for (const [owner, kind, name, deprecated] of [
    rowsOf(version),
    rowsOf('interop'),
    listedRows,
    ourRows,
  ].flat()) {
    const usable = deprecated === '0'
    if (kind === 'superclass') classes.set(owner, { superclass: name, usable })
    else methods.set(`${owner} ${kind} ${name}`, usable)
    if (kind !== 'superclass' && usable) selectors.add(name)
  }
  const understands = (owner, side, selector) => {
    if (!classes.has(owner)) return side === 'class' && understands('Class', 'instance', selector)
    const { superclass } = classes.get(owner)
    return methods.get(`${owner} ${side} ${selector}`) ?? understands(superclass, side, selector)
  }
  return { classes, selectors, understands }
}

function* faultsIn({ name, superclass, methods }, { classes, selectors, understands }) {
  const globals = [superclass, ...methods.flatMap((method) => method.globals)]
  for (const global of globals) if (!GLOBALS[global] && !classes.get(global)?.usable) yield global
  for (const { side, sends } of methods) {
    const isKnown = ({ receiver, selector }) => {
      if (receiver === 'self') return understands(name, side, selector)
      if (receiver === 'super') return understands(superclass, side, selector)
      if (GLOBALS[receiver]) return understands(GLOBALS[receiver], 'instance', selector)
      if (classes.has(receiver)) return understands(receiver, 'class', selector)
      return selectors.has(selector)
    }
    for (const send of sends) if (!isKnown(send)) yield `#${send.selector}`
  }
}

const faults = ['pharo12', 'pharo13'].flatMap((version) => {
  const api = apiOf(version)
  return ours.flatMap((each) =>
    [...new Set(faultsIn(each, api))].map(
      (used) => `${each.name} uses ${used}, which is missing or deprecated in ${version}`,
    ),
  )
})

for (const fault of faults) console.error(fault)
const sends = ours.flatMap(({ methods }) => methods.flatMap((method) => method.sends))
console.log(`${ours.length} classes, ${sends.length} sends, ${faults.length} faults`)
process.exitCode = faults.length > 0 || sends.length === 0 ? 1 : 0
