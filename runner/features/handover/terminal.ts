import { once } from 'node:events'
import spawn from 'cross-spawn'
import { Problem } from '../../../shared/protocol/problem.ts'
import { locateProgram } from '../../agents/catalogue.ts'
import { environmentOf, type LaunchPlan } from '../../agents/launch.ts'
import type { AgentSpec } from '../../agents/presets.ts'

/** The terminal sends these to the program too, which decides what they mean. */
const IGNORED_SIGNALS = ['SIGINT', 'SIGQUIT'] as const
const FORWARDED_SIGNALS = ['SIGTERM', 'SIGHUP'] as const

/** The first of the agent's terminal programs that is installed. */
export async function findTerminal(
  agent: AgentSpec,
  root: string,
  dir: string,
): Promise<LaunchPlan | undefined> {
  for (const command of agent.terminals ?? []) {
    const spec = { ...agent, command }
    const program = await locateProgram(spec, root)
    if (program) return { spec, program, dir }
  }
  return undefined
}

/** Runs the program in this terminal, and outlives it. Resolves with its exit code. */
export async function runInTerminal(plan: LaunchPlan, session: string): Promise<number> {
  const { spec, program, dir } = plan
  if (session.startsWith('-')) {
    const cause = `${program} would read the session's id, ${session}, as a flag.`
    throw new Problem('invalid', `${cause} Open the session from that program's own list.`)
  }
  const child = spawn(program, [...spec.command.slice(1), session], {
    cwd: dir,
    env: environmentOf(plan),
    stdio: 'inherit',
  })
  const ignore = (): void => {}
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal)
  for (const signal of IGNORED_SIGNALS) process.on(signal, ignore)
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward)
  try {
    await once(child, 'exit')
    return child.exitCode ?? 1
  } finally {
    for (const signal of IGNORED_SIGNALS) process.off(signal, ignore)
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward)
  }
}
