import { spawnSync } from 'node:child_process'
import { mkdir, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { expect, test, vi } from 'vitest'
import { workerOptions } from '../../runner/hosting/serve/worker-options.ts'
import { scratchStack } from './support.ts'

test('serve runs the Worker as wrangler.toml deploys it', async () => {
  const { dir } = await scratchStack()
  for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, dir)
  vi.stubEnv('WRANGLER_SEND_METRICS', 'false')
  const wrangler = await import('wrangler')
  const config = wrangler.unstable_readConfig({ config: 'wrangler.toml' })
  const deployed = wrangler.unstable_getMiniflareWorkerOptions(config).workerOptions
  const {
    name,
    bindings,
    durableObjects,
    assets,
    compatibilityDate,
    compatibilityFlags = [],
  } = workerOptions(resolve('dist'), 's')
  expect(name).toBe(config.name)
  expect(bindings).toEqual({ ...config.vars, RELAY_SECRET: 's', LOCAL_ONLY: 'true' })
  expect(deployed).toMatchObject({ durableObjects, compatibilityDate, compatibilityFlags })
  expect(deployed.assets).toMatchObject({
    directory: assets.directory,
    assetConfig: assets.assetConfig,
  })
  expect(Object.keys(deployed.durableObjects)).toEqual(Object.keys(durableObjects))
})

test('the import check names each import that crosses a boundary', async () => {
  const { dir } = await scratchStack()
  const sources = {
    shared: "import 'node:fs'\nimport { a } from './b.ts'",
    worker: "import type {\n  A,\n} from '../runner/a.ts'\nimport 'cloudflare:workers'",
    runner: "await import('../web/a.ts')\nimport 'node:fs'\nimport '../shared/a.ts'",
    web: "export * from '../tests/a.ts'",
  }
  for (const [part, source] of Object.entries(sources)) {
    await mkdir(join(dir, part))
    await writeFile(join(dir, part, 'a.ts'), source)
  }
  const { status, stderr } = spawnSync(process.execPath, ['.ci/check-imports.mjs', dir], {
    encoding: 'utf8',
  })
  expect(status).toBe(1)
  expect(stderr.match(/(?<=imports )\S+(?=:)/g)).toEqual([
    'node:fs',
    '../runner/a.ts',
    '../web/a.ts',
    '../tests/a.ts',
  ])
})
