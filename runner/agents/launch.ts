import { inheritedByAgents } from './environment.ts'
import type { AgentSpec } from './presets.ts'
import { SupervisedProcess } from './processes/supervised-process.ts'

export interface LaunchPlan {
  readonly spec: AgentSpec
  readonly program: string
  readonly dir: string
}

export function launch({ spec, program, dir }: LaunchPlan): SupervisedProcess {
  return new SupervisedProcess({
    program,
    args: spec.command.slice(1),
    cwd: dir,
    env: { ...inheritedByAgents(process.env), PWD: dir, ...spec.env },
  })
}
