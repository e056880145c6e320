import { stringLiteral } from '../../shared/smalltalk/literal.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import { ourPackage } from './package-files.ts'

export const INSTALLED = '(Smalltalk globals at: #PharoRelay)'

/** Every expression that we send: fixed code, given one string literal that holds JSON. */
export function expression(receiver: string, request: object): string {
  return `${receiver} value: (STONJSON fromString: ${stringLiteral(JSON.stringify(request))})`
}

/** A block that does what the installed package does for `op`, for an image that lacks it. */
export async function inlined(op: string): Promise<string> {
  const scripts = fromImageText((await ourPackage('Core')).get('PharoRelayScripts.class.st') ?? '')
  const guard = bodyOf(scripts, 'guard: work for: request')
  const work = bodyOf(scripts, `${op}: request`)
  return toImageText(`[ :request |\n[ :work |${guard} ] value: [${work} ]\n]`)
}

/** A script's statements, fit for a block: its only return is its last statement. */
function bodyOf(scripts: string, pattern: string): string {
  const [, rest] = scripts.split(`PharoRelayScripts class >> ${pattern} [`)
  if (!rest) throw new Error(`PharoRelayScripts has no ${pattern}`)
  return rest.slice(0, rest.indexOf('\n]\n')).replace('\n\t^ ', '\n\t')
}
