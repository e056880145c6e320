import { mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createAgents } from '../../../runner/agents/index.ts'

test("a named agent starts in its runner's home and root, and says how to log in", async () => {
  const root = await mkdtemp(join(tmpdir(), 'preset-'))
  const home = join(root, 'home')
  const smalltalkAgents = [{ name: 'Critic', instructions: 'Find fault.' }]
  await writeFile(join(root, 'ab-settings.json'), JSON.stringify({ smalltalkAgents }))
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY']) vi.stubEnv(name, '')
  vi.stubEnv('HOME', root)
  const events = { offered: vi.fn(), notice: vi.fn(), exited: vi.fn() }
  const { signal } = new AbortController()
  const agents = createAgents({ root, home })
  const session = await agents.start({ agent: 'smalltalk:critic', dir: root }, events, signal)
  onTestFinished(async () => {
    await session.stop()
    vi.unstubAllEnvs()
    await rm(root, { recursive: true })
  })

  expect(events.offered.mock.lastCall[0]).toMatchObject({
    mode: { current: 'ask' },
    commands: [{ name: 'compact' }],
  })
  expect(await session.prompt([{ type: 'text', text: 'Go' }], signal)).toMatchObject({
    reason: 'failed',
    detail: expect.stringMatching(/^No model is available. Run `pharo-relay login`/),
  })
  const folder = join(home, 'runner', 'agent-sessions')
  const [file] = await readdir(folder)
  if (process.platform !== 'win32') expect((await stat(join(folder, file))).mode & 0o077).toBe(0)
})
