import { copyFile, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { isBuiltin } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { scratchStack } from '../runner/cli/support.ts'
import { installOnce } from '../support/install.ts'
import { scripted } from '../support/scripted-agent.ts'
import { CHECKOUT, commandIn, expectToWork, NPM_INSTALL, pack, run } from './support.ts'

const DENO = '2.9.6'

let scratch: string
let project: string
let packed: Awaited<ReturnType<typeof pack>>
let warnings: string

beforeAll(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), 'tarball-')))
  project = join(scratch, 'a project')
  await mkdir(project)
  packed = await pack(scratch)
  warnings = (await run(project, [...NPM_INSTALL, '--prefix', '.', packed.tarball])).stderr
}, 600_000)
afterAll(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }))

test('the package holds what it needs, and no more', () => {
  const kinds = [
    /^LICENSE$/,
    /^README\.md$/,
    /^package\.json$/,
    /^dist\/LICENSES\.txt$/,
    /^dist\/wrangler\.toml$/,
    /^dist\/worker\/index\.js$/,
    /^dist\/cli\/(\w+\.js|package\.json)$/,
    /^dist\/api\/[\w-]+\.js$/,
    /^dist\/api\/types\/.+\.d\.ts$/,
    /^dist\/schemas\/orchestration\.json$/,
    /^dist\/smalltalk\/\.properties$/,
    /^dist\/smalltalk\/[\w-]+\/[\w.]+\.st$/,
    /^dist\/web\/index\.html$/,
    /^dist\/web\/sw\.js$/,
    /^dist\/web\/_headers$/,
    /^dist\/web\/[\w-]+\.(png|svg|webmanifest)$/,
    /^dist\/web\/assets\/[\w-]+\.(js|css)$/,
  ]
  expect(packed.files.filter((file) => !kinds.some((kind) => kind.test(file)))).toEqual([])
  expect(kinds.filter((kind) => !packed.files.some((file) => kind.test(file)))).toEqual([])
})

test('it has the notices of what each bundle holds', async () => {
  const notices = await readFile(join(CHECKOUT, 'dist/LICENSES.txt'), 'utf8')
  for (const name of ['hono', 'commander', 'preact']) {
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\n[^]{0,200}Copyright`, 'm'))
  }
})

test('its dependencies are the packages that it loads', async () => {
  const named = async (files: RegExp, naming: RegExp) => {
    const paths = packed.files.filter((file) => files.test(file))
    const sources = await Promise.all(paths.map((file) => readFile(join(CHECKOUT, file), 'utf8')))
    return [...sources.join('\n').matchAll(naming)]
      .map(([, name]) => name)
      .filter((name) => !isBuiltin(name))
  }
  const imported = await named(
    /^dist\/api\//,
    /(?:\bfrom |\bimport\()["']((?:@[\w-]+\/)?\w[\w:-]*)[\w/-]*["']/g,
  )
  const { INSTALLED } = await import('../../scripts/build-cli.mjs')
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })
  expect(new Set(declared)).toEqual(new Set([...imported, ...INSTALLED]))
})

test('installed in an empty folder, it works', async () => {
  expect(warnings).not.toContain('EBADENGINE')
  await expectToWork(commandIn(project, 'project'))
})

test('installed globally, with no install script run, it works', async () => {
  const prefix = join(scratch, 'prefix')
  await run(scratch, [...NPM_INSTALL, '-g', '--ignore-scripts', '--prefix', prefix, packed.tarball])
  await expectToWork(commandIn(prefix, 'global'))
})

test('its types are whole, and a script that uses them runs', async () => {
  const stack = await scratchStack({ codingAgents: [scripted] })
  await copyFile(join(CHECKOUT, 'tests/api/script.ts'), join(project, 'script.mts'))
  const tsc = [process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc')]
  const nodeTypes = ['--typeRoots', join(CHECKOUT, 'node_modules/@types'), '--types', 'node']
  await run(project, [...tsc, '--strict', '--module', 'nodenext', ...nodeTypes, 'script.mts'])
  const { stdout } = await run(project, [process.execPath, 'script.mjs', stack.root], stack.env)
  expect(JSON.parse(stdout)).toMatchObject({ verdicts: ['poor', 'good'] })
})

test('its client runs under Deno, allowed nothing but to reach the relay', async () => {
  const tools = join(CHECKOUT, '.cache', `deno-${DENO}`)
  await installOnce(tools, `deno@${DENO}`)
  const stack = await scratchStack({ codingAgents: [scripted] })
  const script = `
    import { connectDevice, orchestration, run, task } from 'pharo-relay/client'
    const client = await connectDevice({ link: Deno.args[0], name: 'Deno' })
    const answer: string = await run(client, orchestration('hi', [task('Hi')], { agent: 'scripted' }))
    console.log(answer)
    client.close()`
  await writeFile(join(project, 'deno.ts'), script)
  const deno = [process.execPath, join(tools, 'node_modules/deno/bin.cjs'), 'run']
  const argv = [
    ...deno,
    `--allow-net=${new URL(stack.url).host}`,
    'deno.ts',
    await stack.pairingLink(),
  ]
  const { stdout } = await run(project, argv, { ...stack.env, DENO_NO_UPDATE_CHECK: '1' })
  expect(stdout).toBe('echo: Hi\n')
})
