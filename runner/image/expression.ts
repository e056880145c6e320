import { stringLiteral } from '../../shared/smalltalk/literal.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import { ourPackage } from './package-files.ts'

export const INSTALLED = '(Smalltalk globals at: #PharoRelay)'

/** Builds an expression from fixed code and one string literal that holds the request as JSON. */
export function expression(receiver: string, request: object): string {
  // Zinc drops a byte order mark wherever it stands.
  const json = JSON.stringify(request).replaceAll('\ufeff', '\\ufeff')
  return `${receiver} value: (STONJSON fromString: ${stringLiteral(json)})`
}

/** A block that does what the installed package does for `op`, for an image that lacks it. */
export async function inlined(op: string): Promise<string> {
  const scripts = fromImageText((await ourPackage('Core')).get('PharoRelayScripts.class.st') ?? '')
  const helpers = new Map<string, string>()

  /**
   * A method's statements as the body of a block. The private methods that it calls become blocks
   * too.
   */
  function bodyOf(pattern: string): string {
    const [, rest] = scripts.split(`PharoRelayScripts class >> ${pattern} [`)
    if (!rest) throw new Error(`PharoRelayScripts has no ${pattern}`)
    const body = rest.slice(0, rest.indexOf('\n]\n')).replace('\n\t^ ', '\n\t')
    return body.replace(/\bself (\w+):/g, (_, name: string) => {
      if (!helpers.has(name)) addHelper(name)
      return `${name} value:`
    })
  }

  function addHelper(name: string): void {
    const [, argument] = new RegExp(`class >> ${name}: (\\w+) \\[`).exec(scripts) ?? []
    // It is listed first, since it may call itself.
    helpers.set(name, '')
    helpers.set(name, `${name} := [ :${argument} |${bodyOf(`${name}: ${argument}`)} ].`)
  }

  const call = `[ :work |${bodyOf('guard: work for: request')} ] value: [${bodyOf(`${op}: request`)} ]`
  const variables = `| ${[...helpers.keys()].join(' ')} |`
  return toImageText(['[ :request |', variables, ...helpers.values(), call, ']'].join('\n'))
}
