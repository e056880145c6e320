// Builds everything that the package ships into dist/. Name parts to build only those.
import { execFile } from 'node:child_process'
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
// Imported after the change of directory, since esbuild notes it on loading.
const { build: esbuild } = await import('esbuild')
const { version } = JSON.parse(await readFile('package.json', 'utf8'))
const run = promisify(execFile)

const parts = {
  worker: () =>
    esbuild({
      entryPoints: ['worker/index.ts'],
      outdir: 'dist/worker',
      bundle: true,
      format: 'esm',
      conditions: ['workerd', 'worker'],
      external: ['cloudflare:*'],
    }),

  // Bundled and split, so that a command loads only the code that it runs.
  cli: async () => {
    await rm('dist/smalltalk', { recursive: true, force: true })
    await cp('wrangler.toml', 'dist/wrangler.toml')
    await cp('runner/smalltalk', 'dist/smalltalk', { recursive: true })
    await esbuild({
      entryPoints: {
        main: 'runner/main.ts',
        tour: 'runner/tour/main.ts',
        watchdog: 'runner/agents/processes/watchdog-main.ts',
      },
      outdir: 'dist/cli',
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      mainFields: ['module', 'main'],
      external: ['miniflare', 'wrangler', 'undici', '@napi-rs/keyring'],
      define: { PHARO_RELAY_VERSION: JSON.stringify(version) },
      banner: {
        js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
      },
    })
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
      run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'runner/tsconfig.api.json']),
    ]),

  schemas: async () => {
    const { outputFiles } = await esbuild({
      entryPoints: ['runner/orchestration/file/schema.ts'],
      bundle: true,
      format: 'esm',
      write: false,
    })
    const code = Buffer.from(outputFiles[0].contents).toString('base64')
    const { planFileSchema } = await import(`data:text/javascript;base64,${code}`)
    await mkdir('dist/schemas', { recursive: true })
    await writeFile('dist/schemas/orchestration.json', JSON.stringify(planFileSchema(), null, 2))
  },

  web: async () => (await import('vite')).build({ logLevel: 'warn' }),
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)
await Promise.all(
  wanted.map(async (name) => {
    await rm(`dist/${name}`, { recursive: true, force: true })
    await parts[name]()
  }),
)
