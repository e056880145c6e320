// Bundles the command line as CommonJS, which Node starts sooner than modules. A module behind an
// `import()` still runs only when it is asked for.
import { readFile, writeFile } from 'node:fs/promises'
import { build } from 'esbuild'
import { notingBundled } from './licences.mjs'

/** What the command line loads from node_modules. All else is in its bundles. */
export const INSTALLED = ['miniflare', 'wrangler', 'undici', '@napi-rs/keyring']

/**
 * These are half of all the code, and most commands use none of them. Node parses a whole file
 * before it runs any of it, so they get a file of their own.
 */
const LARGE = /^(@agentclientprotocol\/|@ai-sdk\/|@modelcontextprotocol\/|yaml$|pngjs$)/

const OPTIONS = {
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Without this condition zod would come twice, once in each of its forms.
  conditions: ['import'],
  supported: { 'dynamic-import': false },
  banner: {
    js: "'use strict'; const __url = require('node:url').pathToFileURL(__filename).href;",
  },
  // Names and short lines stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
}

export async function buildCli() {
  const { version } = JSON.parse(await readFile('package.json', 'utf8'))
  const large = new Set()
  await build({
    ...OPTIONS,
    entryPoints: {
      main: 'runner/main.ts',
      tour: 'runner/tour/main.ts',
      watchdog: 'runner/system/processes/watchdog-main.ts',
    },
    outdir: 'dist/cli',
    external: [...INSTALLED, './libraries.js'],
    define: { 'import.meta.url': '__url', PHARO_RELAY_VERSION: JSON.stringify(version) },
    plugins: [takingFromLibraries(large), notingBundled],
  })
  const loaders = [...large].sort().map((name) => `exports['${name}'] = () => require('${name}')`)
  await build({
    ...OPTIONS,
    stdin: { contents: loaders.join('\n'), resolveDir: '.' },
    outfile: 'dist/cli/libraries.js',
    plugins: [notingBundled],
  })
  await writeFile('dist/cli/package.json', '{ "type": "commonjs" }\n')
}

/** Points each import of a large package at libraries.js, and adds its name to `names`. */
function takingFromLibraries(names) {
  return {
    name: 'libraries',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: LARGE }, ({ path }) => ({ path, namespace: 'library' }))
      onLoad({ filter: /./, namespace: 'library' }, ({ path }) => {
        names.add(path)
        return { contents: `module.exports = require('./libraries.js')['${path}']()` }
      })
    },
  }
}
