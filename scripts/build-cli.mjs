// Bundles the command line as CommonJS, which Node starts sooner than modules, and whose bytecode
// runner/launch can keep. A module behind an `import()` still runs only when it is asked for.
import { createHash } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { build } from 'esbuild'
import { notingBundled } from './licences.mjs'

/** What commands do, as their declarations import it. Help and wrong usage need none of it. */
const ACTIONS = '../actions/'
/** Two thirds of the code, which most commands never run and so should not have to read. */
const LIBRARIES = ['@agentclientprotocol/', '@modelcontextprotocol/', '@ai-sdk/', 'yaml', 'pngjs']
/** What the command line loads from node_modules. All else is in its bundles. */
export const INSTALLED = ['miniflare', 'wrangler', 'undici', '@napi-rs/keyring']

const { version } = JSON.parse(await readFile('package.json', 'utf8'))

const commonJs = {
  outdir: 'dist/cli',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': '__url', PHARO_RELAY_VERSION: JSON.stringify(version) },
  // Names and short lines stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [notingBundled],
}

/** For what runner/launch/bundle.ts runs: one function, in which nothing can be imported. */
const launched = {
  ...commonJs,
  supported: { 'dynamic-import': false },
  banner: {
    js: "(function (module, exports, require, __filename, __dirname, __url) { 'use strict';",
  },
  footer: { js: '})' },
}

export async function buildCli() {
  const [actions] = await Promise.all([
    buildLeaving([ACTIONS], { entryPoints: { program: 'runner/main.ts' } }),
    buildMiniflare(),
  ])
  const libraries = await buildLeaving(LIBRARIES, shelf('actions', actions, 'runner/cli/commands'))
  // Without the condition zod would come twice, once in each of its forms.
  await build({ ...launched, ...shelf('libraries', libraries, '.'), conditions: ['import'] })

  const digest = createHash('sha256')
  for (const name of ['program', 'actions', 'libraries', 'miniflare']) {
    digest.update(await readFile(`dist/cli/${name}.js`))
  }
  await build({
    ...commonJs,
    entryPoints: {
      main: 'runner/launch/main.ts',
      tour: 'runner/tour/main.ts',
      watchdog: 'runner/system/processes/watchdog-main.ts',
    },
    banner: {
      js: "'use strict'; const __url = require('node:url').pathToFileURL(__filename).href;",
    },
    define: {
      ...commonJs.define,
      PHARO_RELAY_BUILD: JSON.stringify(digest.digest('hex').slice(0, 16)),
      PHARO_RELAY_SHELVES: JSON.stringify({ actions, libraries }),
    },
  })
  await writeFile('dist/cli/package.json', '{ "type": "commonjs" }\n')
}

/** Leaves out the modules whose names start with one of `prefixes`, and gives their names. */
async function buildLeaving(prefixes, options) {
  const external = [...INSTALLED, ...prefixes.map((prefix) => prefix.replace(/\/$/, '/*'))]
  const { metafile } = await build({ ...launched, ...options, external, metafile: true })
  const [{ imports }] = Object.values(metafile.outputs)
  const names = new Set(imports.map(({ path }) => path))
  return [...names].filter((name) => prefixes.some((prefix) => name.startsWith(prefix)))
}

/** The options for a bundle that exports, under each module's name, a function that loads it. */
function shelf(bundle, names, resolveDir) {
  const loaders = names.map((name) => `exports['${name}'] = () => require('${name}')`)
  const stdin = { contents: loaders.join('\n'), resolveDir }
  return { stdin, outdir: undefined, outfile: `dist/cli/${bundle}.js` }
}

function buildMiniflare() {
  return build({
    ...launched,
    entryPoints: { miniflare: 'miniflare' },
    mainFields: ['main'],
    external: ['workerd', 'sharp', 'youch', '@cspotcode/source-map-support'],
    logLevel: 'error',
  })
}
