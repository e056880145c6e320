import { execFile } from 'node:child_process'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { importSession, listSessions } from '../../shared/index.ts'
import { prepareRealAgent } from '../support/real-agents/index.ts'
import { startStack } from '../support/stack.ts'
import { openTopic, runTurn, textsOf } from '../support/topics.ts'
import { startRig } from './rig.ts'

test("Claude Code's own session is taken over, remembers, and goes back and forth", async () => {
  const { env, model, tools, stop } = await prepareRealAgent('claude')
  const stack = await startStack({ env })
  onTestFinished(() => stack.stop().finally(stop))
  const client = await stack.client()
  const dir = join(stack.root, 'shop')
  await mkdir(dir)
  const place = { agent: 'claude', dir }
  function claude(prompt: string) {
    const run = promisify(execFile)('claude-agent-acp', ['--cli', '-p', prompt], { cwd: dir, env })
    run.child.stdin?.end()
    return run
  }

  model.reply({ tool: tools.write(join(dir, 'note.txt'), 'kept') }, { text: 'Noted.' })
  await claude('The password is marzipan.')
  const [{ id: session }] = await listSessions(client, place)
  const info = await importSession(client, { ...place, session })
  const topic = await openTopic(client, info)
  model.reply({ text: 'I remember.' })
  expect((await runTurn(topic, 'What was it?')).reason).toBe('done')
  expect(model.requests.at(-1)).toContain('The password is marzipan.')

  // With no terminal for its input, Claude Code reads one prompt from there and answers it.
  model.reply({ text: 'At the desk.' })
  const terminal = stack.spawn(['topic', 'handover', info.id])
  terminal.child.stdin.end('It is nougat now.')
  expect(await terminal.result()).toMatchObject({ code: 0 })
  expect(model.requests.at(-1)).toContain('What was it?')

  model.reply({ text: 'Nougat.' })
  await runTurn(topic, 'And now?')
  expect(model.requests.at(-1)).toContain('It is nougat now.')
  expect(textsOf(topic, 'human')).toEqual([
    'The password is marzipan.',
    'What was it?',
    'It is nougat now.',
    'And now?',
  ])
  expect(textsOf(topic, 'agent')).toEqual(['Noted.', 'I remember.', 'At the desk.', 'Nougat.'])
  expect(textsOf(topic, 'tool')).toEqual([expect.stringContaining('note.txt')])

  // This process does not have its session's id among its arguments.
  model.reply({ text: 'Thinking', hang: true })
  const busy = claude('Take your time.')
  onTestFinished(async () => {
    busy.child.kill()
    await busy.catch(() => {})
  })
  const open = await vi.waitUntil(
    async () => (await listSessions(client, place)).find(({ topic }) => !topic),
    { timeout: 60_000 },
  )
  await expect(importSession(client, { ...place, session: open.id })).rejects.toThrow(
    /open in another program/,
  )
})

test.each(['gemini', 'codex', 'opencode', 'qwen'] as const)(
  'a session of %s replays the same twice, and remembers in another topic',
  async (agent) => {
    const rig = await startRig(agent)
    onTestFinished(() => rig.stop())
    const { client, topic, dir, model } = rig
    await rig.prompt('The password is marzipan.', { text: 'Noted.' }).done()
    const { session } = await topic.control('handOver', {})
    await topic.control('takeBack', {})
    expect(textsOf(topic, 'system').at(-1)).toContain('Nothing was added')

    await topic.control('reset', {})
    const other = await openTopic(client, await importSession(client, { agent, dir, session }))
    model.reply({ text: 'I remember.' })
    await runTurn(other, 'What was it?')
    expect(textsOf(other, 'human')).toEqual(['The password is marzipan.', 'What was it?'])
    expect(model.requests.at(-1)).toContain('marzipan')
  },
)
