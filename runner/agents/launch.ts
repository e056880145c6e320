import { inheritedByAgents } from '../system/processes/environment.ts'
import { SupervisedProcess } from '../system/processes/supervised-process.ts'
import type { AgentSpec } from './presets.ts'

export interface LaunchPlan {
  readonly spec: AgentSpec
  readonly program: string
  readonly dir: string
}

export function launch(plan: LaunchPlan): SupervisedProcess {
  const { spec, program, dir } = plan
  return new SupervisedProcess({
    program,
    args: spec.command.slice(1),
    cwd: dir,
    env: environmentOf(plan),
  })
}

export function environmentOf({ spec, dir }: LaunchPlan): NodeJS.ProcessEnv {
  return { ...inheritedByAgents(process.env), PWD: dir, ...spec.env }
}
