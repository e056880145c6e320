import { builtProgram } from '../system/built-program.ts'
import type { AgentSpec } from './presets.ts'
import type { SessionRequest } from './types.ts'

/** A runner's folders, and the URL of its image. */
export interface RunnerLocation {
  readonly home: string
  readonly root: string
  readonly pharoUrl?: string
}

export const SMALLTALK: AgentSpec = {
  name: 'smalltalk',
  label: 'Smalltalk (built in)',
  command: [process.execPath, builtProgram('main'), 'agent'],
  mode: 'ask',
  explainsLogin: true,
}

export function namedSmalltalk({ name }: { readonly name: string }): AgentSpec {
  return {
    ...SMALLTALK,
    name: `${SMALLTALK.name}:${name}`,
    label: `${name} (Smalltalk)`,
    command: [...SMALLTALK.command, `--name=${name}`],
  }
}

/** Passes the runner's location to any entry that runs `pharo-relay agent`. Its flags override it. */
export function withRunnerEnv(
  spec: AgentSpec,
  { home, root, pharoUrl = 'none' }: RunnerLocation,
  { topic, builtInEnv }: Pick<SessionRequest, 'topic' | 'builtInEnv'> = {},
): AgentSpec {
  const program = spec.command.findIndex(
    (word) => word === builtProgram('main') || /(^|[/\\])pharo-relay(\.cmd)?$/i.test(word),
  )
  if (program < 0 || !spec.command.includes('agent', program)) return spec
  const env = {
    PHARO_RELAY_HOME: home,
    PHARO_RELAY_ROOT: root,
    PHARO_RELAY_PHARO: pharoUrl,
    ...(topic && { PHARO_RELAY_TOPIC: JSON.stringify(topic) }),
    // An entry that names an image of its own does not follow the topic's.
    ...(spec.env?.PHARO_RELAY_PHARO === undefined && builtInEnv),
  }
  return { ...spec, explainsLogin: true, env: { ...env, ...spec.env } }
}
