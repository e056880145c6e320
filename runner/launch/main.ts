#!/usr/bin/env node
// The package's `bin`. It runs the bundled command line with the bytecode of an earlier run, since
// compiling takes longer than most commands do.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { type Place, runBundle } from './bundle.ts'
import { CodeCache } from './code-cache.ts'

/** Set by the build: a digest of the bundles. */
declare const PHARO_RELAY_BUILD: string
/** Set by the build: the bundles that load modules on demand, with those modules' names. */
declare const PHARO_RELAY_SHELVES: Readonly<Record<string, readonly string[]>>

const cache = new CodeCache(__dirname, PHARO_RELAY_BUILD, commandIn(process.argv.slice(2)))
const installed = createRequire(__filename)
const here: Place = { filename: __filename, require: requireAny }
const exportsByBundle = new Map<string, unknown>()

load('program', here)

function load(bundle: string, place: Place): unknown {
  if (!exportsByBundle.has(bundle)) {
    exportsByBundle.set(bundle, runBundle(join(__dirname, `${bundle}.js`), cache, place))
  }
  return exportsByBundle.get(bundle)
}

function requireAny(name: string): unknown {
  for (const [shelf, names] of Object.entries(PHARO_RELAY_SHELVES)) {
    if (names.includes(name)) return (load(shelf, here) as Record<string, () => unknown>)[name]?.()
  }
  if (name !== 'miniflare') return installed(name)
  // Our bundle of it stands in the installed one's place, where it finds its Workers and workerd.
  const filename = installed.resolve(name)
  return load(name, { filename, require: createRequire(filename) })
}

/** A wrong guess only picks bytecode that fits less well. */
function commandIn(args: readonly string[]): string {
  if (args.includes('--help') || args.includes('-h')) return 'help'
  return args.find((arg, at) => /^[a-z]+$/.test(arg) && args[at - 1] !== '--home') ?? 'help'
}
