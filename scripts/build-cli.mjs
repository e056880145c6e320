// Bundles the command line as CommonJS, which Node starts sooner than modules. A module behind an
// `import()` still runs only when it is asked for.
import { chmod, readFile, writeFile } from 'node:fs/promises'
import { build } from 'vite'
import { noteBundled } from './licences.mjs'

/** What the command line loads from node_modules. All else is in its bundles. */
export const INSTALLED = ['miniflare', 'wrangler', 'undici', '@napi-rs/keyring']

/** ws uses these if it finds them. Vite would put empty stand-ins in their place. */
const OPTIONAL = ['bufferutil', 'utf-8-validate']

/** The program, its everyday commands, and the client's parts that they load lazily. */
const EVERYDAY = /\/(runner\/(main|cli\/actions\/[\w-]+)|shared\/(client|protocol)\/[\w/-]+)\.ts$/

/** These are half of all the code, and most commands use none of them. */
const LARGE = /\/node_modules\/(@agentclientprotocol|@ai-sdk|@modelcontextprotocol|yaml|pngjs)\//

export async function buildCli() {
  await bundle({ main: 'runner/main.ts' }, [inThreeFiles()])
  await bundle({ tour: 'runner/tour/main.ts' })
  await bundle({ watchdog: 'runner/system/processes/watchdog-main.ts' })
  await chmod('dist/cli/main.js', 0o755)
  await writeFile('dist/cli/package.json', '{ "type": "commonjs" }\n')
}

async function bundle(input, plugins = []) {
  const { version } = JSON.parse(await readFile('package.json', 'utf8'))
  const { output } = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    plugins,
    define: { PHARO_RELAY_VERSION: JSON.stringify(version) },
    ssr: { noExternal: true, external: [...INSTALLED, ...OPTIONAL] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: 'dist/cli',
      emptyOutDir: false,
      rolldownOptions: {
        input,
        preserveEntrySignatures: false,
        checks: { ineffectiveDynamicImport: false, pluginTimings: false },
        output: {
          format: 'cjs',
          strict: true,
          entryFileNames: '[name].js',
          dynamicImportInCjs: false,
          strictExecutionOrder: true,
          // Names and short lines stay, for stack traces.
          minify: { mangle: false, compress: true, codegen: { removeWhitespace: false } },
          comments: false,
        },
      },
    },
  })
  noteBundled(output.flatMap(({ moduleIds = [] }) => moduleIds))
}

/**
 * Node parses a whole file before it runs any of it. So everyday.js has what the everyday commands
 * need, libraries.js has the large packages and what imports them, and features.js has the rest.
 * Each imports only from the smaller ones.
 */
function inThreeFiles() {
  let everyday
  let features
  const fileOf = (id) => {
    if (everyday.has(id)) return 'everyday'
    return features.has(id) ? 'features' : 'libraries'
  }
  return {
    name: 'three-files',
    buildEnd() {
      const all = [...this.getModuleIds()]
      const matching = (pattern) => all.filter((id) => pattern.test(id))
      const reached = (ids, along) => {
        const found = new Set(ids)
        for (const id of found)
          for (const next of this.getModuleInfo(id)?.[along] ?? []) found.add(next)
        return found
      }
      const large = reached(matching(LARGE), 'importers')
      const ours = all.filter((id) => !id.includes('/node_modules/') && !large.has(id))
      everyday = reached(matching(EVERYDAY), 'importedIds')
      features = reached(ours, 'importedIds')
    },
    outputOptions: (options) => ({
      ...options,
      // The bundler would name a group after a module in it that is imported lazily.
      chunkFileNames: ({ name, moduleIds }) =>
        `${name === 'rolldown-runtime' ? 'runtime' : fileOf(moduleIds[0])}.js`,
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: fileOf }] },
    }),
  }
}
