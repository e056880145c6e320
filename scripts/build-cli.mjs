// Bundles the command line as CommonJS, which Node starts sooner than modules. A module behind an
// `import()` still runs only when it is asked for.
import { readFile, writeFile } from 'node:fs/promises'
import { build } from 'esbuild'
import { notingBundled } from './licences.mjs'

/** What the command line loads from node_modules. All else is in its bundle. */
export const INSTALLED = ['miniflare', 'wrangler', 'undici', '@napi-rs/keyring']

export async function buildCli() {
  const { version } = JSON.parse(await readFile('package.json', 'utf8'))
  await build({
    entryPoints: {
      main: 'runner/main.ts',
      tour: 'runner/tour/main.ts',
      watchdog: 'runner/system/processes/watchdog-main.ts',
    },
    outdir: 'dist/cli',
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    external: INSTALLED,
    mainFields: ['module', 'main'],
    // Without this condition zod would come twice, once in each of its forms.
    conditions: ['import'],
    supported: { 'dynamic-import': false },
    banner: {
      js: "'use strict'; const __url = require('node:url').pathToFileURL(__filename).href;",
    },
    define: { 'import.meta.url': '__url', PHARO_RELAY_VERSION: JSON.stringify(version) },
    // Names and short lines stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    plugins: [notingBundled],
  })
  await writeFile('dist/cli/package.json', '{ "type": "commonjs" }\n')
}
