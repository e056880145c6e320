// Builds everything that the package ships into dist/. Name parts to build only those.
// With --live, an open page reloads itself after each build.
import { cp, mkdir, rm, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { buildTypes } from './build-types.mjs'
import { noteBundled, notingBundled, writeLicences } from './licences.mjs'
import { STAMP } from './sources.mjs'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
// Imported after the change of directory, since esbuild notes it on loading.
const { build: esbuild } = await import('esbuild')
const { values, positionals } = parseArgs({
  options: { live: { type: 'boolean' } },
  allowPositionals: true,
})

const parts = {
  worker: () =>
    esbuild({
      entryPoints: ['worker/index.ts'],
      outdir: 'dist/worker',
      bundle: true,
      format: 'esm',
      conditions: ['workerd', 'worker'],
      external: ['cloudflare:*'],
      plugins: [notingBundled],
    }),

  cli: async () => {
    await rm('dist/smalltalk', { recursive: true, force: true })
    await cp('wrangler.toml', 'dist/wrangler.toml')
    await cp('runner/smalltalk', 'dist/smalltalk', { recursive: true })
    await (await import('./build-cli.mjs')).buildCli()
  },

  // Packages stay outside, so that a script shares one copy of the signals with the client.
  api: () =>
    Promise.all([
      esbuild({
        entryPoints: { index: 'runner/index.ts', client: 'shared/index.ts' },
        outdir: 'dist/api',
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        packages: 'external',
      }),
      buildTypes(),
    ]),

  schemas: async () => {
    const { outputFiles } = await esbuild({
      entryPoints: ['runner/features/orchestration/file/schema.ts'],
      bundle: true,
      format: 'esm',
      write: false,
    })
    const code = Buffer.from(outputFiles[0].contents).toString('base64')
    const { planFileSchema } = await import(`data:text/javascript;base64,${code}`)
    await mkdir('dist/schemas', { recursive: true })
    await writeFile('dist/schemas/orchestration.json', JSON.stringify(planFileSchema(), null, 2))
  },

  web: async () => {
    const mode = values.live ? 'live' : 'production'
    const { output } = await (await import('vite')).build({ logLevel: 'warn', mode })
    noteBundled(output.flatMap(({ moduleIds = [] }) => moduleIds))
  },
}

const wanted = positionals.length > 0 ? positionals : Object.keys(parts)
await rm(STAMP, { force: true })
await Promise.all(
  wanted.map(async (name) => {
    await rm(`dist/${name}`, { recursive: true, force: true })
    await parts[name]()
  }),
)
if (positionals.length === 0) await writeLicences('dist/LICENSES.txt')
