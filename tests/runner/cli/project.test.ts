import { execFileSync, spawnSync } from 'node:child_process'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { workerOptions } from '../../../runner/hosting/serve/worker-options.ts'
import { minimalEnv } from '../../support/processes.ts'
import { scratchStack } from './support.ts'

const READ_CONFIG = `
  const wrangler = require('wrangler')
  const config = wrangler.unstable_readConfig({ config: 'wrangler.toml' })
  const deployed = wrangler.unstable_getMiniflareWorkerOptions(config).workerOptions
  fs.writeFileSync(process.argv[1], JSON.stringify({ config, deployed }))`

/** In a process of its own, since wrangler writes its log in the background. */
async function readAsWrangler(home: string) {
  const answer = join(home, 'answer.json')
  const env = { ...minimalEnv(home), WRANGLER_SEND_METRICS: 'false' }
  execFileSync(process.execPath, ['-e', READ_CONFIG, answer], { env })
  return JSON.parse(await readFile(answer, 'utf8'))
}

test('serve runs the Worker as wrangler.toml deploys it', async () => {
  const { config, deployed } = await readAsWrangler((await scratchStack()).dir)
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
    binding: assets.binding,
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
