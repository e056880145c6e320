import { tokenize } from '../../../../shared/smalltalk/tokens.ts'
import {
  type Definition,
  protocolOf,
  type TonelFile,
} from '../../../../shared/smalltalk/tonel/index.ts'

export interface LintIssue {
  readonly severity: 'warning' | 'error'
  readonly message: string
  readonly definition: Definition
}

const MAX_INSTANCE_VARIABLES = 10
const METHODS_THAT_NEED_A_COMMENT = 5
const MAX_LINES = { warning: 15, error: 24, declarative: 40 }
const DECLARATIVE = /building|initiali|test|data|example|baseline/i
const MAY_TOUCH_VARIABLES = /accessing|initiali/i
const SPEAKS_FOR_ITSELF = /^BaselineOf|Test(s|Case)?$/
const PREFIXED = /^\p{Lu}(\p{Lu}|\p{Ll}\p{Lu})/u
const SINGLETON_NAMES = ['Default', 'SoleInstance', 'Current', 'UniqueInstance', 'Instance']

/** Matched against a body's tokens, joined by spaces, with strings and symbols left out. */
const IDIOMS: readonly (readonly [RegExp, string])[] = [
  [/ isKindOf: /, 'Prefer polymorphism or a testing message to isKindOf:.'],
  [/ (isNil|notNil) if(True|False): /, 'Use ifNil: or ifNotNil:.'],
  [/ (isEmpty|notEmpty) if(True|False): /, 'Use ifEmpty: or ifNotEmpty:.'],
  [/ at: [1-6] ([.)\]};] |$)/, 'Use first, second and so on in place of at: with a small number.'],
  [/ (\S+) at: (\1 size|\( \1 size \)) ([.)\]};] |$)/, 'Use last.'],
]

/** Points of style. None of them keeps a file from loading. */
export function lint(file: TonelFile): LintIssue[] {
  return [
    ...warnings(file.header, file.kind === 'Class' ? classAdvice(file) : []),
    ...file.methods.flatMap((method) => {
      const body = file.text.slice(method.bracket + 1, method.end - 1)
      return [...lengthIssues(method, body), ...warnings(method, methodAdvice(file, method, body))]
    }),
  ]
}

type Advice = string | false

function warnings(definition: Definition, advice: Advice[]): LintIssue[] {
  return advice.flatMap((message) => (message ? { severity: 'warning', message, definition } : []))
}

function classAdvice({ name, header, methods }: TonelFile): Advice[] {
  const ordinary = !SPEAKS_FOR_ITSELF.test(name)
  const singleton = namesIn(header, 'classVars').find((each) => SINGLETON_NAMES.includes(each))
  return [
    ordinary && !PREFIXED.test(name) && "Start the class's name with the project's prefix.",
    namesIn(header, 'instVars').length > MAX_INSTANCE_VARIABLES &&
      `It has over ${MAX_INSTANCE_VARIABLES} instance variables. Split the class.`,
    !!singleton && `Subclasses share ${singleton}. Use a class-side instance variable.`,
    ordinary &&
      methods.length >= METHODS_THAT_NEED_A_COMMENT &&
      !header.text.startsWith('"') &&
      'Add a class comment.',
  ]
}

function lengthIssues(method: Definition, body: string): LintIssue[] {
  const lines = body.trim().split(/\r\n|\r|\n/).length
  const declarative = DECLARATIVE.test(protocolOf(method))
  const limit = declarative ? MAX_LINES.declarative : MAX_LINES.warning
  if (lines <= limit) return []
  const severity = !declarative && lines > MAX_LINES.error ? 'error' : 'warning'
  return [{ severity, message: `It has ${lines} lines. Keep to ${limit}.`, definition: method }]
}

function methodAdvice(file: TonelFile, method: Definition, body: string): Advice[] {
  const tokens = tokenize(body)
  const words = tokens.map(({ kind, text }) =>
    kind === 'literal' && /^\D/.test(text) ? '#' : text,
  )
  const code = ` ${words.join(' ')} `
  // A name is a variable where an operand is expected, and a unary message elsewhere.
  const variables = words.filter((_, index) => {
    const before = tokens[index - 1]
    return !before || !(['name', 'literal'].includes(before.kind) || /^[)\]};]$/.test(before.text))
  })
  const touched =
    method.classSide || MAY_TOUCH_VARIABLES.test(protocolOf(method))
      ? []
      : namesIn(file.header, 'instVars').filter((name) => variables.includes(name))
  return [
    touched.length > 0 && `Reach ${touched.join(', ')} through accessors.`,
    variables.includes(file.name) &&
      `Write ${method.classSide ? 'self' : 'self class'} in place of ${file.name}.`,
    ...IDIOMS.map(([pattern, advice]) => pattern.test(code) && advice),
  ]
}

function namesIn({ properties }: Definition, key: string): string[] {
  return [properties[key]].flat().filter((name) => typeof name === 'string')
}
