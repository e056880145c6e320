import { execFileSync } from 'node:child_process'
import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { writeBaseline, writePackage } from './baselines.ts'

let pharo, stack, client

beforeAll(async () => {
  pharo = await startPharo()
  stack = await startStack({ pharo, codingAgents: [scripted] })
  client = await stack.client()
})

afterAll(() => Promise.all([stack?.stop(), pharo?.stop()]))

const listed = () => client.query(client.runners.value[0].id, 'projects', {})

const SECTIONS = `spec for: #common do: [ spec package: 'Core' ].
  spec for: #'pharo12.x' do: [ spec package: 'Twelve' ].
  spec for: #'pharo13.x' do: [ spec package: 'Thirteen' ]`

async function shop(name: string, packages: string[]) {
  const dir = join(stack.root, name)
  await writeBaseline(join(dir, 'src'), 'Shop', SECTIONS)
  for (const each of packages) await writePackage(join(dir, 'src'), each)
  return { dir, src: join(dir, 'src') }
}

test('a running runner takes up a project at once, and drops it at once', async () => {
  const dir = join(stack.dir, 'my shop')
  await mkdir(dir)
  execFileSync('git', ['init', '-q', '-b', 'trunk', dir])
  await symlink(dir, join(stack.dir, 'link'))
  await expect(newTopic(client, 'Early', { dir })).rejects.toThrow('project add')

  await stack.cli('project', 'add', join(stack.dir, 'link'))
  const project = { dir, name: 'my shop', branch: 'trunk' }
  expect(JSON.parse((await stack.cli('project', 'list', '--json')).stdout)).toEqual(project)
  expect(await listed()).toEqual([project])
  expect((await newTopic(client, 'Inside', { dir: join(dir, 'part') })).dir).toBe(join(dir, 'part'))
  await expect(newTopic(client, 'Beside', { dir: `${dir}2` })).rejects.toThrow('outside the root')

  await rm(dir, { recursive: true })
  expect(await listed()).toEqual([{ dir, name: 'my shop', missing: true }])
  await stack.cli('project', 'remove', dir)
  await expect(newTopic(client, 'Late', { dir })).rejects.toThrow('outside the root')
})

test('refuses what cannot be a project', async () => {
  const cases = [
    ['add', join(stack.dir, 'none'), 'does not exist'],
    ['add', stack.dir, 'holds the keys'],
    ['remove', stack.root, 'is not a project'],
  ]
  const results = await Promise.all(cases.map(([verb, dir]) => stack.cli('project', verb, dir)))
  expect(results).toMatchObject(
    cases.map(([, , cause]) => ({ code: 1, stderr: expect.stringContaining(cause) })),
  )
  expect(await listed()).toEqual([])
})

test('a damaged list is reported and kept, and stops no topic under the root', async () => {
  const file = join(stack.home, 'runner', 'projects.json')
  await writeFile(file, '{"version":1,"pro')
  expect((await stack.cli('project', 'add', stack.root)).stderr).toContain(file)
  expect(await readFile(file, 'utf8')).toBe('{"version":1,"pro')
  expect((await newTopic(client, 'Unharmed')).dir).toContain(stack.root)
  await rm(file)
})

test("a topic's packages follow the baseline until someone sets them", async () => {
  const { dir, src } = await shop('follows', ['Core', 'Twelve', 'Thirteen', 'ConfigurationOfShop'])
  const { topic } = await newTopic(client, 'Follows', { dir })
  const packages = () => expect.poll(() => topic.head.value.card.packages)
  await packages().toEqual(['BaselineOfShop', 'Core', 'Thirteen'])
  await expect.poll(() => textsOf(topic, 'system').join()).toContain('ConfigurationOfShop, Twelve')

  await writePackage(src, 'New')
  await writeBaseline(src, 'Shop', SECTIONS.replace('pharo12.x', 'pharo'))
  await runTurn(topic, 'hello')
  await packages().toEqual(['BaselineOfShop', 'Core', 'New', 'Thirteen', 'Twelve'])

  await topic.control('setPackages', { packages: [] })
  await runTurn(topic, 'again')
  await packages().toEqual([])
})

test('packages stay as given where they were named, or the baseline cannot narrow them', async () => {
  const packagesIn = async (dir: string, packages?: string[]) =>
    (await newTopic(client, 'Kept', { dir, packages })).topic.head.value.card.packages
  const { dir, src } = await shop('kept', ['Core', 'Twelve'])
  expect(await packagesIn(dir, ['Twelve'])).toEqual(['Twelve'])
  expect(await packagesIn((await shop('whole', ['Core'])).dir)).toEqual([])
  await writeFile(join(src, 'BaselineOfShop', 'BaselineOfShop.class.st'), 'Class {')
  expect(await packagesIn(dir)).toEqual([])
})

test('a load says what it has left undone, and takes only a baseline of the folder', async () => {
  const { info, topic } = await newTopic(client, 'Load', {
    dir: (await shop('load', ['Core'])).dir,
  })
  await expect(topic.control('loadBaseline', { name: "X'" })).rejects.toThrow('BaselineOfShop')
  pharo.onEvaluate = () => ({ text: "'Ann''s warning'" })
  const { stdout } = await stack.cli('project', 'load', info.id, '--json')
  expect(JSON.parse(stdout).warnings).toEqual([
    "Ann's warning",
    expect.stringContaining('still differs from the files in BaselineOfShop'),
  ])
})
