// Stands for a runner that is about to be killed: `doomed-runner ROOT DIR PROMPT`.
import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createAgents } from '../../../runner/agents/index.ts'
import type { AgentEvents } from '../../../runner/agents/types.ts'
import { guard } from '../../../runner/system/processes/watchdog.ts'

const [root, dir, text] = process.argv.slice(2)

function startIdler(pidFile: string) {
  const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)'], {
    stdio: 'ignore',
  })
  writeFileSync(join(dir, pidFile), String(pid))
  return pid as number
}

guard({ pid: startIdler('guarded') })
startIdler('bystander')

const { signal } = new AbortController()
const session = await createAgents({ root }).start(
  { agent: 'scripted', dir },
  {} as AgentEvents,
  signal,
)
await session.prompt([{ type: 'text', text }], signal)
