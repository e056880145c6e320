import { execFileSync } from 'node:child_process'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { extend, splitLine } from '../../../runner/features/completion/bash.ts'
import { candidatesFor } from '../../../runner/features/completion/candidates.ts'
import { buildProgram } from '../../../runner/program/program.ts'
import { changePush, readPush } from '../../../shared/features/notifications/client.ts'
import { startModelServer } from '../../support/model-server.ts'
import { type PushService, startPushService } from '../../support/push-service.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'

let stack: Stack
let push: PushService
let server: Awaited<ReturnType<typeof startModelServer>>
beforeAll(async () => {
  ;[push, server] = await Promise.all([startPushService(), startModelServer()])
  stack = await startStack({ push, codingAgents: [scripted] })
  await stack.cli('settings', 'set', 'smalltalkBaseUrl', server.baseUrl)
})
afterAll(() => Promise.all([stack?.stop(), push?.stop(), server?.model.stop()]))

test.each([
  ['start', 'pharo-relay up'],
  ['rebind', 'pharo-relay topic rebind'],
  ['run lst', 'neither a file nor a command. `run` has list, show'],
  ['settings lst', '`settings` has list, get'],
  ['send T two words', 'in quotes'],
])('`%s` gets advice', async (line, advice) => {
  const result = await stack.cli(...line.split(' '))
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) })
})

test.each([
  ['', 'up'],
  ['--home x topic ', 'new'],
  ['help topic ', 'fork'],
  ['topic new --agent ', '<agent>'],
  ['topic list --sort=', '--sort=title'],
  ['send --attach x ', '<topic>'],
  ['answer T ', 'deny'],
  ['review ', '<topic>'],
  ['settings --t', '--topic'],
])('Tab after `%s` offers %s', async (line, value) => {
  const words = line.split(' ')
  const lookUp = async (placeholder) => [{ value: `<${placeholder}>` }]
  const found = await candidatesFor(buildProgram(false), words.slice(0, -1), words.at(-1), lookUp)
  expect(found.map((each) => each.value)).toContain(value)
})

test.runIf(process.platform !== 'win32')('bash reads any completed title back as it is', () => {
  const title = fc.string({ unit: fc.constantFrom(...'a é\'"\\$`!*;&|()<>{}#~=:'), minLength: 1 })
  const cases = fc.sample(fc.tuple(title, fc.constantFrom('', '"', "'")), { seed: 1, numRuns: 300 })
  const words = cases.map(([text, quote]) => {
    const inserted = quote + extend('', text, quote)
    return inserted.slice(1).endsWith(quote) ? inserted : inserted + quote
  })
  const titles = cases.map(([text]) => text)
  const input = `printf '%s\\n' ${words.join(' ')}`
  expect(execFileSync('bash', { input, encoding: 'utf8' })).toBe(`${titles.join('\n')}\n`)
  expect(splitLine(words.join(' ')).words).toEqual(titles)
})

test("earlier topics' folders are adopted once, and Tab then offers their titles", async () => {
  for (const name of ['My-Counter-1a2b3c4d', 'notes']) await mkdir(join(stack.root, name))
  expect((await stack.cli('topic', 'list')).stderr).toContain('topic adopt')
  const adopt = async () => (await stack.cli('topic', 'adopt', '--agent', 'tour', '--json')).json
  expect(await adopt()).toMatchObject([
    { title: 'My Counter', dir: expect.stringMatching(/My-Counter-1a2b3c4d$/) },
  ])
  expect(await adopt()).toEqual([])
  const tab = await stack.cli('completion-candidates', '--line=pharo-relay log M', '--word=M')
  expect(tab.stdout).toBe('My\\ Counter\t\n')
})

test('doctor reaches a phone, the model and the agents with --live alone', async () => {
  const doctor = async (...flags: string[]) => {
    const { json } = await stack.cli('doctor', '--json', '--pharo', 'none', ...flags)
    return Object.fromEntries(json.map((f) => [f.check, `${f.status}: ${f.detail}`]))
  }
  const { membership } = await stack.client({ name: 'Phone' })
  const inbox = push.subscribe((await readPush(membership)).publicKey)
  await changePush(membership, { subscription: inbox.subscription })
  server.model.reply({ text: ['OK'] })
  expect(await doctor()).toMatchObject({ app: expect.stringMatching(/^ok/) })
  expect(inbox.messages).toEqual([])
  expect(await doctor('--live')).toMatchObject({
    push: expect.stringMatching(/^ok: .*took a test for Phone/),
    model: 'ok: compatible/m1 answered',
    agents: expect.stringMatching(/^ok: Opened a session: .*scripted/),
  })
  expect(inbox.messages).toEqual([{ type: 'test' }])
})
