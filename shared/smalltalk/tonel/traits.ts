import { tokenize } from '../tokens.ts'

export const NO_TRAITS = '{}'

/** The members of a sum of traits, each as Pharo prints it. */
type Composition = readonly string[]

const SELECTORS = new Set(['-', '--'])
const PAIRS = new Set(['@', '@=', '@@'])
const PLAIN_TRAIT = /^[\p{L}\p{N}_]+( classTrait)?$/u

class Unreadable extends Error {}

/** A trait composition as Pharo prints it. What is not understood comes back as it is. */
export function normalizeTraits(expression: string): string {
  const tokens = tokenize(expression).map(({ text }) => text)
  if (tokens.length === 0) return NO_TRAITS
  try {
    const composition = readComposition(tokens)
    return tokens.length === 0 ? print(composition) : expression
  } catch (error) {
    if (error instanceof Unreadable) return expression
    throw error
  }
}

/** Binary messages bind from left to right, so `TA + TB - {#a}` excludes from both traits. */
function readComposition(tokens: string[]): Composition {
  let members = readOperand(tokens)
  for (let operator = tokens[0] ?? ''; ; operator = tokens[0] ?? '') {
    if (take(tokens, '+')) members = [...members, ...readOperand(tokens)]
    else if (SELECTORS.has(operator) || PAIRS.has(operator)) {
      tokens.shift()
      members = [`${enclose(print(members))} ${printChange(operator, readSymbols(tokens))}`]
    } else if (take(tokens, 'withPrecedenceOf:')) {
      return [`(${print(members)} withPrecedenceOf: ${print(readOperand(tokens))})`]
    } else return members
  }
}

function readOperand(tokens: string[]): Composition {
  if (take(tokens, '(')) {
    const inner = readComposition(tokens)
    return take(tokens, ')') ? inner : giveUp()
  }
  if (take(tokens, '{')) {
    const members: string[] = []
    while (!take(tokens, '}')) if (!take(tokens, '.')) members.push(...readComposition(tokens))
    return members
  }
  const name = tokens.shift() ?? ''
  if (!PLAIN_TRAIT.test(name)) giveUp()
  return [take(tokens, 'classTrait') || take(tokens, 'classSide') ? `${name} classTrait` : name]
}

/** Reads `#a`, `#(a b)`, `{#a. #b}` or `{#a->#b}` as a flat list of symbols. */
function readSymbols(tokens: string[]): string[] {
  if (tokens[0]?.startsWith('#') && tokens[0] !== '#(') return tokens.splice(0, 1)
  const end = tokens.indexOf(tokens[0] === '{' ? '}' : ')')
  const [open, ...members] = tokens.splice(0, end + 1).slice(0, -1)
  if (open === '#(') return members.map((each) => (each.startsWith('#') ? each : `#${each}`))
  const symbols = members.filter((each) => !['.', '->', '(', ')'].includes(each))
  return open === '{' && symbols.every((each) => each.startsWith('#')) ? symbols : giveUp()
}

function printChange(operator: string, symbols: string[]): string {
  if (operator === '--' && symbols.length === 1) return `-- ${symbols[0]}`
  if (SELECTORS.has(operator)) return `${operator} {${symbols.join('. ')}}`
  if (symbols.length % 2 === 1) giveUp()
  const pairs = symbols.flatMap((key, index) => (index % 2 ? [] : `${key}->${symbols[index + 1]}`))
  // Pharo keeps aliases in a dictionary, in no fixed order, and prints a deep alias as a plain one.
  return operator === '@@' ? `@@ {${pairs.join('. ')}}` : `@ {${pairs.sort().join('. ')}}`
}

function print([first = NO_TRAITS, ...rest]: Composition): string {
  return [first, ...rest.map(enclose)].join(' + ')
}

function enclose(member: string): string {
  return PLAIN_TRAIT.test(member) ? member : `(${member})`
}

function take(tokens: string[], text: string): boolean {
  return tokens[0] === text && tokens.shift() !== undefined
}

function giveUp(): never {
  throw new Unreadable()
}
