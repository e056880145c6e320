import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { startStack } from '../../support/stack.ts'

export const KEEPER = fileURLToPath(new URL('./keeper.mjs', import.meta.url))

/** A stack with two agents that store sessions. `bare` has no list and no terminal program. */
export async function startKeepers() {
  const stack = await startStack({ runner: false })
  const dir = join(stack.root, 'shop')
  const env = { SESSIONS: join(stack.dir, 'sessions') }
  await Promise.all([mkdir(dir), mkdir(env.SESSIONS)])
  const command = [process.execPath, KEEPER]
  const codingAgents = [
    { name: 'keeper', command, env, terminal: [...command, 'say', 'From the desk'] },
    { name: 'bare', command, env: { ...env, NO_LIST: '1' } },
  ]
  await writeFile(join(stack.root, 'ab-settings.json'), JSON.stringify({ codingAgents }))
  await stack.runner.start()

  /** Stores a session with one exchange. */
  function store(id: string, title: string, cwd = dir) {
    const updates = [
      { sessionUpdate: 'user_message_chunk', content: { type: 'text', text: 'Begun\nelsewhere' } },
      { sessionUpdate: 'tool_call', toolCallId: '1', title: 'Read Bin', status: 'completed' },
      { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Reply 1' } },
    ]
    return writeFile(join(env.SESSIONS, `${id}.json`), JSON.stringify({ cwd, title, updates }))
  }
  return { stack, dir, env, store }
}
