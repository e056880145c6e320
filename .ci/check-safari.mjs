// Finds the web and JavaScript APIs in the web app's source that its oldest iOS lacks. The bundler
// rewrites newer syntax and CSS, but no APIs. Give a tsconfig.json to check another project.
import { createRequire } from 'node:module'
import { relative, resolve } from 'node:path'
import { isIdentifier } from 'typescript/ast/is'
import { API } from 'typescript/sync'

const require = createRequire(import.meta.url)
const compat = require('@mdn/browser-compat-data')
const FEATURES = { ...compat.javascript.builtins, ...compat.api }

/** The first with Web Push. */
const OLDEST_IOS = '16.4'
const PROJECTS = ['web/tsconfig.json', 'web/service-worker/tsconfig.json']

/** APIs that a file may name, because it does without them where they are missing. */
const OPTIONAL = {
  'web/markdown/warm-up.tsx': ['requestIdleCallback'],
  'web/transcript/match-finder.ts': ['CSS.highlights', 'Highlight'],
  'web/service-worker/notifications/receive.ts': ['Notification.title'],
  'web/ui/before-frame.ts': ['scheduler', 'Scheduler.postTask'],
  'web/ui/tap-guard.ts': ['Element.checkVisibility'],
}

/** What MDN knows of a global or a member. Mixins and dictionaries have no entry. */
function featureOf(owner, name) {
  if (!owner) return FEATURES[name] ?? compat.api.Window[name]
  const members = FEATURES[owner.replace(/^Readonly|Constructor$/, '')]
  return members?.[name] ?? members?.[`${name}_static`]
}

function isLacking(feature) {
  const statements = [feature?.__compat?.support.safari_ios ?? []].flat()
  const isOldEnough = ({ version_added: since, version_removed, flags, prefix }) =>
    /\d/.test(since) &&
    !(version_removed || flags || prefix) &&
    since.replace('≤', '').localeCompare(OLDEST_IOS, 'en', { numeric: true }) <= 0
  return statements.length > 0 && !statements.some(isOldEnough)
}

function identifiersIn(node, found = []) {
  if (isIdentifier(node)) found.push(node)
  node.forEachChild((child) => void identifiersIn(child, found))
  return found
}

/** The interface, class or namespace in which one of TypeScript's own libraries declares a name. */
function ownerOf(declaration) {
  let { parent } = declaration
  while (parent && !parent.name) parent = parent.parent
  return parent?.name.text
}

function faultsIn({ program, checker }, path) {
  const file = relative('.', path).replaceAll('\\', '/')
  const source = program.getSourceFile(path)
  const names = identifiersIn(source)
  return checker.getSymbolAtLocation(names).flatMap((symbol, at) => {
    const declared = symbol?.declarations.find((each) => /\/lib\.[\w.]+\.d\.ts$/.test(each.path))
    if (!declared) return []
    const owner = ownerOf(declared.resolve())
    const api = owner ? `${owner}.${symbol.name}` : symbol.name
    if (!isLacking(featureOf(owner, symbol.name)) || OPTIONAL[file]?.includes(api)) return []
    const line = source.text.slice(0, names[at].end).split('\n').length
    return [`${file}:${line} uses ${api}, which iOS ${OLDEST_IOS} lacks`]
  })
}

const configs = process.argv.length > 2 ? process.argv.slice(2) : PROJECTS
const typescript = new API({ cwd: process.cwd() })
const snapshot = typescript.createSnapshot({ openProjects: configs.map((path) => resolve(path)) })
const faults = new Set(
  snapshot.getProjects().flatMap((project) =>
    project.program
      .getSourceFileNames()
      .filter((path) => !/node_modules|\.d\.ts$/.test(path))
      .flatMap((path) => faultsIn(project, path)),
  ),
)
typescript.close()

for (const fault of faults) console.error(fault)
process.exitCode = faults.size > 0 ? 1 : 0
