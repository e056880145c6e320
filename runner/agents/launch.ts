import { inheritedByAgents } from '../system/processes/environment.ts'
import { SupervisedProcess } from '../system/processes/supervised-process.ts'
import type { AgentSpec } from './presets.ts'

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
