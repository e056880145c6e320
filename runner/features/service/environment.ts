import { delimiter, isAbsolute } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'

const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY']
const ALWAYS = [
  'LANG',
  'NODE_EXTRA_CA_CERTS',
  ...PROXIES.flatMap((each) => [each, each.toLowerCase()]),
]

/** A service starts with almost no variables. These find the agents and reach the relay. */
export function serviceEnvironment(
  from: NodeJS.ProcessEnv,
  asked: readonly string[],
): Record<string, string> {
  for (const name of asked) {
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new Problem('invalid', "--env takes a variable's name alone. Export its value first.")
    }
    if (from[name] === undefined) {
      throw new Problem('invalid', `${name} is not set here. Export it, or leave it out.`)
    }
  }
  const copied = [...ALWAYS, ...asked].flatMap((name) => {
    const value = from[name]
    return value === undefined ? [] : [[name, value] as const]
  })
  // A relative entry would let a topic's own files pass for programs.
  const folders = new Set(from.PATH?.split(delimiter).filter((folder) => isAbsolute(folder)))
  return { ...Object.fromEntries(copied), PATH: [...folders].join(delimiter) }
}
