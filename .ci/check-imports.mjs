// Holds the source to the rules of its layout:
//   - A part imports only itself and shared/, and only its own platform's modules.
//   - A part's core imports nothing from features/ but its lists, features/index.ts and state.ts.
//   - A feature imports another feature of its part only through that one's index.ts.
//   - No folders of a part import each other in a circle. The list's own imports do not count.
// Give a folder to check another tree, and its exceptions with --except. --all ignores exceptions.
import { readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

const MAY_IMPORT = { shared: [], worker: ['shared'], runner: ['shared'], web: ['shared'] }

/** Faults that are accepted, as `FROM -> TO`. An entry that is no longer needed is an error. */
const KNOWN_EXCEPTIONS = [
  // The package's two entry points export some features' functions as its public API.
  'shared/index.ts -> shared/features',
  'runner/index.ts -> runner/features',
]

const IMPORT =
  /(?:^\s*(?:import|export)\b[^'"`;()=]*?\bfrom|^\s*import|\b(?:import|require)\s*\()\s*(['"`])(.+?)\1/gm

const partOf = (path) => path.split('/')[0]
const isList = (path) => /^\w+\/features\/(index|state)\.tsx?$/.test(path)
const featureOf = (path) => /^\w+\/features\/[^/]+(?=\/)/.exec(path)?.[0]
/** The feature or top-level folder that holds a file. A file at a part's top stands for itself. */
const folderOf = (path) => featureOf(path) ?? path.split('/', 2).join('/')

function importsIn(part) {
  return readdirSync(part, { recursive: true })
    .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
    .map((name) => `${part}/${name.replaceAll('\\', '/')}`)
    .sort()
    .flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(IMPORT)].map(([, , specifier]) => ({
        file,
        specifier,
        target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : undefined,
      })),
    )
}

function brokenRule({ file, specifier, target }) {
  const part = partOf(file)
  if (isBuiltin(specifier) && part !== 'runner') return 'only runner/ may use Node'
  if (specifier.startsWith('cloudflare:') && part !== 'worker')
    return 'only worker/ may use workerd'
  if (!target) return undefined
  const allowed = [part, ...MAY_IMPORT[part]]
  if (!allowed.includes(partOf(target))) return `${part}/ may import only ${allowed.join(', ')}`
  if (partOf(target) !== part || isList(file)) return undefined
  const [from, to] = [featureOf(file), featureOf(target)]
  if (!to || to === from) return undefined
  if (!from) return 'a core may import only the list of features'
  if (/^\/index\.tsx?$/.test(target.slice(to.length))) return undefined
  return 'a feature may import only the index of another'
}

/** One example of each import from a folder to another of the same part, by `FOLDER -> FOLDER`. */
function folderLinks(imports) {
  const links = new Map()
  for (const { file, target } of imports) {
    if (!target || partOf(target) !== partOf(file) || isList(file) || isList(target)) continue
    const [from, to] = [folderOf(file), folderOf(target)]
    if (from === to) continue
    const key = `${from} -> ${to}`
    links.set(key, { key, from, to, example: `${file} imports ${target}` })
  }
  return [...links.values()]
}

/** The shortest circle of folders that starts with `link`, if there is one. */
function circleThrough(link, links) {
  const paths = new Map([[link.to, [link.from, link.to]]])
  for (const [folder, path] of paths) {
    if (folder === link.from) return path
    for (const { from, to } of links)
      if (from === folder && !paths.has(to)) paths.set(to, [...path, to])
  }
  return undefined
}

function findFaults(exceptions) {
  const imports = Object.keys(MAY_IMPORT).flatMap(importsIn)
  const faults = imports.flatMap((each) => {
    const rule = brokenRule(each)
    const key = `${each.file} -> ${each.target?.split('/', 2).join('/') ?? each.specifier}`
    return rule ? { key, text: `${each.file} imports ${each.specifier}: ${rule}` } : []
  })
  // An import that is a fault already is not reported again as part of a circle.
  const links = folderLinks(imports.filter((each) => !brokenRule(each)))
  // Excepting one link of a circle excepts that circle, and no other.
  const enforced = links.filter(({ key }) => !exceptions.includes(key))
  for (const link of links) {
    const circle = circleThrough(link, enforced.includes(link) ? enforced : links)
    const text = `${link.example}, which makes a circle: ${circle?.join(' -> ')}`
    if (circle) faults.push({ key: link.key, text })
  }
  return faults
}

const { values, positionals } = parseArgs({
  options: { all: { type: 'boolean' }, except: { type: 'string', multiple: true } },
  allowPositionals: true,
})
const [tree] = positionals
process.chdir(tree ?? fileURLToPath(new URL('..', import.meta.url)))

const exceptions = values.except ?? (tree ? [] : KNOWN_EXCEPTIONS)
const faults = findFaults(values.all ? [] : exceptions)
const errors = [
  ...faults.filter(({ key }) => values.all || !exceptions.includes(key)).map(({ text }) => text),
  ...exceptions
    .filter((key) => !faults.some((fault) => fault.key === key))
    .map((key) => `The exception "${key}" is no longer needed. Remove it.`),
]
for (const error of errors) console.error(error)
process.exitCode = errors.length > 0 ? 1 : 0
