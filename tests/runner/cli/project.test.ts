import { execFileSync, spawnSync } from 'node:child_process'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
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

/** Runs the import check on a tree of files, each given with what it imports. */
async function checkLayout(files: Record<string, string[]>, ...flags: string[]) {
  const { dir } = await scratchStack()
  for (const part of ['shared', 'worker', 'runner', 'web']) await mkdir(join(dir, part))
  for (const [file, imports] of Object.entries(files)) {
    await mkdir(dirname(join(dir, file)), { recursive: true })
    await writeFile(join(dir, file), imports.map((each) => `import '${each}'`).join('\n'))
  }
  const args = ['.ci/check-imports.mjs', dir, ...flags]
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  return { status, faults: stderr.split('\n').filter(Boolean) }
}

test("the import check allows the list, a feature's index and any file of shared/", async () => {
  const checked = await checkLayout({
    'web/core/a.ts': ['../features/index.ts', '../../shared/features/one/inner.ts'],
    'web/features/index.ts': ['./one/inner.ts'],
    'shared/core/a.ts': ['../features/state.ts'],
    'shared/features/state.ts': ['./one/state.ts'],
    'web/features/one/inner.ts': ['../two/index.tsx', '../../core/a.ts', './index.ts'],
  })
  expect(checked).toEqual({ status: 0, faults: [] })
})

test.each(['shared', 'worker', 'runner', 'web'])(
  'the import check holds the layout of %s/',
  async (part) => {
    const { status, faults } = await checkLayout({
      [`${part}/core/a.ts`]: ['../features/one/index.ts', '../loose.ts'],
      [`${part}/loose.ts`]: ['./core/b.ts'],
      [`${part}/features/one/index.ts`]: ['../two/index.ts', '../two/tools/index.ts'],
      [`${part}/features/two/index.ts`]: ['../one/index.ts'],
    })
    expect(status).toBe(1)
    expect(faults.map((fault) => fault.split(': ')[1].replaceAll(`${part}/`, ''))).toEqual([
      'a core may import only the list of features',
      'a feature may import only the index of another',
      'core -> loose.ts -> core',
      'features/one -> features/two -> features/one',
      'features/two -> features/one -> features/two',
      'loose.ts -> core -> loose.ts',
    ])
  },
)

test('the import check passes a known exception, and fails one that is not needed', async () => {
  const files = { 'web/a/x.ts': ['../b/x.ts', '../features/one/x.ts'], 'web/b/x.ts': ['../a/x.ts'] }
  const known = ['--except=web/a/x.ts -> web/features', '--except=web/b -> web/a']
  expect(await checkLayout(files, ...known)).toEqual({ status: 0, faults: [] })
  expect((await checkLayout(files, ...known, '--all')).faults).toHaveLength(3)
  expect(await checkLayout({ ...files, 'web/a/x.ts': ['../features/one/x.ts'] }, ...known)).toEqual(
    {
      status: 1,
      faults: ['The exception "web/b -> web/a" is no longer needed. Remove it.'],
    },
  )
})
