// Holds each part of the source to what it may import. Give a folder to check another tree.
import { readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { fileURLToPath } from 'node:url'

process.chdir(process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url)))

const MAY_IMPORT = { shared: [], worker: ['shared'], runner: ['shared'], web: ['shared'] }
/** The runner's folders. Each may import only those after it, so that they form no cycle. */
const LAYERS =
  'launch cli core features hosting built-in-agent tour image topics agents settings home system'.split(
    ' ',
  )
const IMPORT =
  /(?:^\s*(?:import|export)\b[^'"`;()=]*?\bfrom|^\s*import|\b(?:import|require)\s*\()\s*(['"`])(.+?)\1/gm

function faultOf(part, file, specifier) {
  if (specifier.startsWith('.')) {
    const [target, folder] = posix.join(posix.dirname(file), specifier).split('/')
    const above = LAYERS.slice(0, Math.max(LAYERS.indexOf(file.split('/')[1]), 0))
    if (part === 'runner' && target === part && above.includes(folder))
      return `runner/${folder} is a layer above it`
    const allowed = [part, ...MAY_IMPORT[part]]
    return allowed.includes(target) ? undefined : `${part}/ may import only ${allowed.join(', ')}`
  }
  if (isBuiltin(specifier) && part !== 'runner') return 'only runner/ may use Node'
  if (specifier.startsWith('cloudflare:') && part !== 'worker')
    return 'only worker/ may use workerd'
  return undefined
}

const faults = Object.keys(MAY_IMPORT).flatMap((part) =>
  readdirSync(part, { recursive: true })
    .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
    .map((name) => `${part}/${name.replaceAll('\\', '/')}`)
    .flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(IMPORT)].flatMap(([, , specifier]) => {
        const fault = faultOf(part, file, specifier)
        return fault ? [`${file} imports ${specifier}: ${fault}`] : []
      }),
    ),
)

for (const fault of faults) console.error(fault)
process.exitCode = faults.length > 0 ? 1 : 0
