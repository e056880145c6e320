import { existsSync } from 'node:fs'
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { BIN } from '../../support/processes.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { connect, counterPackage, replaceIn } from './support.ts'

let pharo: Pharo
let stack: Stack
let dir: string
let mcp: Awaited<ReturnType<typeof connect>>

beforeAll(async () => {
  pharo = await startPharo({ packages: { Demo: counterPackage('Demo', 'Counter') } })
  stack = await startStack({ pharo, relay: false })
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

test('the manual lists every tool, and each describes its input', async () => {
  const { tools } = await mcp.client.listTools()
  const manual = await readFile(new URL('../../../docs/mcp.md', import.meta.url), 'utf8')
  expect(tools.filter(({ name }) => !manual.includes(`\`${name}\``))).toEqual([])
  expect(tools.find(({ name }) => name === 'pharo_eval')).toMatchObject({
    annotations: { readOnlyHint: false },
    inputSchema: {
      required: ['code'],
      properties: { code: { type: 'string', description: expect.stringContaining('Smalltalk') } },
    },
  })
})

test.each([
  ['get_packages', {}, /^Demo$/m],
  ['list_packages', {}, /^Demo$/m],
  ['get_package_class', { packageName: 'Demo' }, 'Counter\nCounterTest'],
  ['list_classes', { package_name: 'Demo' }, 'Counter\nCounterTest'],
  ['list_extended_classes', { package_name: 'Demo' }, 'None.'],
  ['list_methods', { package_name: 'Demo' }, 'Counter>>#two'],
  ['pharo_read_class', { className: 'Counter' }, 'Counter >> two ['],
  ['get_class_source', { class_name: 'Counter class' }, 'Counter >> two ['],
  ['get_class_comment', { class_name: 'Counter' }, 'I count.'],
  ['pharo_read_method', { className: 'Counter', selector: '#one' }, 'one\n\t^ 1'],
  ['get_method_source', { class_name: 'Counter', method_name: 'one' }, 'one\n\t^ 1'],
  ['pharo_implementors', { selector: 'one' }, 'Counter>>#one (Demo)'],
  ['search_implementors', { method_name: 'one' }, 'Counter>>#one (Demo)'],
  ['pharo_senders', { selector: 'one' }, 'Counter>>#two (Demo)'],
  ['search_references', { method_name_or_symbol: 'one' }, 'Counter>>#two (Demo)'],
  ['search_references_to_class', { class_name: 'Counter' }, 'CounterTest>>#testOne (Demo)'],
  ['search_classes_like', { class_name_query: 'CounterT' }, /^CounterTest$/],
  ['search_traits_like', { trait_name_query: 'Counter' }, 'None.'],
  ['search_methods_like', { method_name_query: 'testT' }, /^testTwo$/],
  ['pharo_eval', { code: '3 + 4' }, /^7$/],
  ['eval', { code: '3 + 4' }, /^7$/],
  ['run_class_test', { class_name: 'CounterTest' }, '2 ran, 2 passed'],
  ['run_package_test', { package_name: 'Demo' }, '2 ran, 2 passed'],
  ['pharo_execute_package_test', { packageName: 'Demo' }, '2 ran, 2 passed'],
  [
    'pharo_execute_all_class_test',
    { className: 'CounterTest', testMethodName: 'testOne' },
    '1 ran',
  ],
  ['validate_smalltalk_method_body', { method_body_content: '^ 1 +' }, '"valid":false'],
  ['validate_tonel_smalltalk', { file_content: counterPackage('A', 'B')[0] }, '"valid":true'],
  ['lint_tonel_smalltalk', { file_content: counterPackage('A', 'Bag')[0] }, "project's prefix"],
])('%s answers', async (name, input, expected) => {
  expect(await mcp.answer(name, input)).toMatch(expected)
})

test.each([
  ['pharo_read_class', { className: 'Nobody' }, 'no class Nobody'],
  ['pharo_read_class', {}, 'className'],
  ['pharo_read_method', { className: 'Counter class', selector: 'one' }, 'Counter class>>#one'],
  ['pharo_eval', { code: '1/0' }, 'ZeroDivide'],
  ['pharo_eval', { code: 'self halt' }, 'Halt'],
  ['pharo_eval', { code: '[] repeat', timeoutSeconds: 1 }, /1 s/],
  ['import_package', { package_name: 'Typo' }, 'has a package Typo'],
  ['import_package', { package_name: 'Demo', path: 'elsewhere' }, 'has no folder Demo'],
  ['export_package', { package_name: '../Demo' }, 'not a path or a pattern'],
  ['pharo_validate_tonel', { path: 'missing.st' }, 'There is no file'],
])('%s refuses %j', async (name, input, expected) => {
  expect(await mcp.refusal(name, input)).toMatch(expected)
  expect(pharo.debuggers).toEqual([])
})

test('test results list each failure', async () => {
  pharo.testOutcome = (name) => ({
    kind: name.endsWith('One') ? 'failure' : 'error',
    message: 'No',
  })
  const report = await mcp.answer('pharo_execute_class_test', { className: 'CounterTest' })
  expect(report).toMatch(/^failure: CounterTest>>#?testOne: No$/m)
  expect(report).toMatch(/^error: CounterTest>>#?testTwo: No$/m)
})

test('long output is cut, and says so', async () => {
  pharo.compile('CounterTest', `long\n\t^ '${'x'.repeat(70_000)}'`)
  const text = await mcp.answer('pharo_read_class', { className: 'CounterTest' })
  pharo.removeMethod('CounterTest>>long')
  expect(text.slice(60_000)).toMatch(/^\n\[Cut at 60000 of \d+ characters/)
})

test.each(['pharo_screenshot', 'read_screen'])('%s gives a PNG', async (name) => {
  const { picture } = await mcp.call(name)
  expect(Buffer.from(picture.data, 'base64').toString('latin1', 1, 4)).toBe('PNG')
})

test('code made in the image outlasts a restart once it is saved', async () => {
  expect(await mcp.answer('pharo_create_package', { packageName: 'Shop' })).toBe('Created Shop.')
  expect(await mcp.answer('pharo_create_package', { packageName: 'Shop' })).toMatch('already')
  const cart = { className: 'Cart', superclassName: 'Object', packageName: 'Shop' }
  await mcp.answer('pharo_create_class', cart)
  const methodSource = "say\n\t^ 'it''s'"
  expect(
    await mcp.answer('pharo_compile_method', { className: 'Cart', classSide: true, methodSource }),
  ).toBe('Compiled Cart class>>#say.')
  await mcp.answer('pharo_save_image')
  await pharo.quit()
  expect(await mcp.refusal('get_packages')).toContain(pharo.url)
  await pharo.restart()
  expect(await mcp.answer('pharo_read_method', { className: 'Cart class', selector: 'say' })).toBe(
    methodSource,
  )
})

test("an import keeps the human's edit, and a conflict changes nothing", async () => {
  const file = 'src/Demo/Counter.class.st'
  await mcp.answer('export_package', { package_name: 'Demo' })
  await replaceIn(dir, file, '^ 1', '^ 11')
  pharo.compile('Counter', 'two\n\t^ 22')
  expect(await mcp.answer('pharo_validate_tonel', { path: file })).toMatch('"valid":true')
  const report = await mcp.answer('import_package', { package_name: 'Demo', path: 'src/Demo' })
  expect(report).toMatch(
    /changed Counter>>one\nStill different:\nCounter>>two: changed in the image/,
  )
  expect(pharo.methods('Demo')).toMatchObject({
    'Counter>>one': 'one\n\t^ 11',
    'Counter>>two': 'two\n\t^ 22',
  })

  await replaceIn(dir, file, 'self one + 1', '33')
  await replaceIn(dir, file, '^ 11', '^ 111')
  const sides = async () => [pharo.methods('Demo'), await readFile(join(dir, file), 'utf8')]
  const before = await sides()
  for (const name of ['pharo_import_package', 'pharo_export_package']) {
    expect(await mcp.refusal(name, { packageName: 'Demo' })).toMatch(/>>two.*human must decide/s)
  }
  expect(await sides()).toEqual(before)
  expect(await mcp.answer('pharo_sync_status', { packageName: 'Demo' })).toMatch('in conflict')
})

test('validating a file tells of a method that would load into another package', async () => {
  const folder = join(dir, 'checked', 'Kit')
  const path = join(folder, 'Link.extension.st')
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'package.st'), "Package { #name : 'Kit' }")
  const errorsWith = async (protocol: string) => {
    await writeFile(
      path,
      `Extension { #name : 'Link' }\n{ #category : '${protocol}' }\nLink >> a []`,
    )
    return JSON.parse(await mcp.answer('pharo_validate_tonel', { path })).errors
  }
  expect(await errorsWith('*kit-printing')).toEqual([])
  for (const protocol of ['printing', '*Shed']) {
    expect(await errorsWith(protocol)).toEqual([
      expect.stringMatching(/line 2: Link>>a has the protocol .* Write #category : '\*Kit'/),
    ])
  }
})

test('paths stay inside the current directory and the root', async () => {
  const outside = join(stack.dir, 'outside')
  await mkdir(outside)
  await writeFile(join(outside, 'A.st'), 'private')
  await symlink(outside, join(dir, 'link'))
  for (const path of [outside, '../outside', 'link']) {
    expect(await mcp.refusal('export_package', { package_name: 'Demo', path })).toMatch('bounds')
    const file_path = `${path}/A.st`
    expect(await mcp.refusal('lint_tonel_smalltalk_from_file', { file_path })).toMatch('bounds')
  }
  expect(existsSync(join(outside, 'Demo'))).toBe(false)
  await mcp.answer('export_package', { package_name: 'Demo', path: stack.root })
  expect(existsSync(join(stack.root, 'Demo/package.st'))).toBe(true)
})

test('calls are answered though the input ends at once', async () => {
  const server = stack.spawn(['mcp', '--pharo', pharo.url, '--server', 'pharo'])
  onTestFinished(() => void server.kill('SIGTERM'))
  const params = { name: 'pharo_eval', arguments: { code: '3 + 4' } }
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })
  server.child.stdin.end(`not json\n${request}\n`)
  const { code, json } = await server.result()
  expect(json).toMatchObject([{ id: 1, result: { content: [{ text: '7' }] } }])
  expect(code).toBe(0)
})
