import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { BIN } from '../../support/processes.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { connect } from './support.ts'

let pharo: TestImage
let stack: Stack
let dir: string
let mcp: Awaited<ReturnType<typeof connect>>

beforeAll(async () => {
  pharo = await startImage()
  stack = await startStack({ relay: false })
  dir = join(stack.dir, 'project')
  await mkdir(dir)
  const args = [BIN, 'mcp', '--pharo', pharo.url, '--root', stack.root]
  const env = stack.env as Record<string, string>
  mcp = await connect({ command: process.execPath, args, env, cwd: dir })
})

afterAll(async () => {
  await mcp?.client.close()
  await stack?.stop()
  await pharo?.stop()
})

async function writeClass(home: string, name: string, superclass: string, ...methods: string[]) {
  const folder = join(dir, 'src', home)
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'package.st'), `Package { #name : '${home}' }\n`)
  const header = `Class { #name : '${name}', #superclass : '${superclass}', #package : '${home}' }`
  await writeFile(join(folder, `${name}.class.st`), [header, ...methods, ''].join('\n'))
}

test('an import that fails in part is an error, and says what to mend', async () => {
  const methods = ['KitPot class >> initialize [ 1 / 0 ]', 'KitPot >> a [ ^ KitNope new ]']
  await writeClass('Kit', 'KitPot', 'Object', ...methods)
  const reply = await mcp.refusal('pharo_import_package', { packageName: 'Kit' })
  // A real image adds the stack, which is indented.
  const lines = reply.split('\n').filter((line) => !line.startsWith(' '))
  expect(lines.slice(0, 4)).toEqual([
    'The import of Kit is incomplete. Mend these, and import again:',
    'Kit/KitPot.class.st, line 2: KitPot class>>initialize: It loaded, but running it failed: ZeroDivide',
    expect.stringContaining('not declared'),
    'KitNope in KitPot>>a',
  ])
  expect(reply).toContain('added KitPot>>a')
})

test('packages that need each other are imported in one step', async () => {
  await writeClass('Hen', 'HenBase', 'Object')
  await writeClass('Hen', 'HenChild', 'EggBase')
  await writeClass('Egg', 'EggBase', 'HenBase')
  const alone = { packageName: 'Hen' }
  expect(await mcp.refusal('pharo_import_package', alone)).toContain('HenChild needs EggBase')
  const reply = await mcp.answer('pharo_import_package', { ...alone, otherPackages: ['Egg'] })
  expect(reply).toMatch(/^Imported Hen, Egg from /)
  expect(await pharo.hasClass('HenChild')).toBe(true)
})

test('a compile lists the names that are not declared', async () => {
  await pharo.defineClass('ShedPan', { package: 'Shed', instVars: ['known'] })
  const compile = (methodSource: string) =>
    mcp.answer('pharo_compile_method', { className: 'ShedPan', methodSource })
  expect(await compile('a ^ known')).toBe('Compiled ShedPan>>#a.')
  expect(await compile('b ^ zork')).toMatch(/^Compiled ShedPan>>#b.\n.*\nzork in ShedPan>>b$/)
})
