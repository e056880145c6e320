import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url))

/** The package must stay where it is installed, beside its WebAssembly. */
const installedSqlite = {
  name: 'sqlite',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^node-sqlite3-wasm$/ }, ({ path }) => ({
      path: pathToFileURL(createRequire(import.meta.url).resolve(path)).href,
      external: true,
    })),
}

/** Bundles the simulator with the product's source, in which `mutation` changes one passage. */
export async function bundleSimulator(mutation) {
  const dir = await mkdtemp(join(tmpdir(), 'pharo-relay-simulator-'))
  const outfile = join(dir, 'seeds.mjs')
  const remove = () => rm(dir, { recursive: true, force: true })
  await build({
    entryPoints: [pathOf('seeds.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    logLevel: 'silent',
    alias: { 'cloudflare:workers': pathOf('platform/cloudflare-workers.ts') },
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
    plugins: [installedSqlite, ...(mutation ? [mutating(mutation)] : [])],
  }).catch(async (error) => {
    await remove()
    throw error
  })
  return { run: (from, count, mode) => runSeeds(outfile, from, count, mode), remove }
}

/** Yields a result for each seed, and with the mode `trace` each line of its trace before that. */
async function* runSeeds(bundle, from, count, mode = 'all') {
  const flags = ['--max-semi-space-size=64']
  const child = spawn(process.execPath, [...flags, bundle, String(from), String(count), mode], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const closed = once(child, 'close')
  for await (const line of createInterface(child.stdout)) yield JSON.parse(line)
  const [code, signal] = await closed
  if (code !== 0) throw new Error(`The simulator stopped with ${signal ?? `exit code ${code}`}`)
}

function mutating({ file, from, to }) {
  const target = pathOf(`../../${file}`)
  return {
    name: 'mutation',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (path !== target) return undefined
        const source = await readFile(path, 'utf8')
        if (!from.test(source)) throw new Error(`${file} no longer has ${from} to break`)
        return { contents: source.replace(new RegExp(from, 'g'), to), loader: 'ts' }
      }),
  }
}
