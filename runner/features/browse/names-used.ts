import { tokenize } from '../../../shared/smalltalk/tokens.ts'
import { readPattern } from '../../../shared/smalltalk/tonel/index.ts'

export interface NamesUsed {
  /** Sent, or written as a symbol, which Pharo also counts as sending. */
  readonly selectors: Set<string>
  readonly variables: Set<string>
}

/** A block's arguments and any temporaries, which would otherwise be taken for messages. */
const DECLARATIONS = /\s*(?:(?::\s*\w+\s*)+\|)?\s*(?:\|[\w\s]*\|)?/y

/** The selectors and variables in a method's source, for when there is no image to ask. */
export function namesUsedIn(source: string): NamesUsed {
  const used: NamesUsed = { selectors: new Set(), variables: new Set() }
  const body = source.slice(readPattern(source)?.end)
  // The keyword message that is being read, at each level of brackets.
  const keywords = ['']
  const endMessage = (): void => {
    const selector = keywords.pop()
    if (selector) used.selectors.add(selector)
  }
  let followsValue = false
  let startsCode = true
  let isInLiteralArray = false
  let skipTo = 0
  for (const { kind, text, offset } of tokenize(body)) {
    if (startsCode) {
      DECLARATIONS.lastIndex = offset
      skipTo = offset + (DECLARATIONS.exec(body)?.[0].length ?? 0)
    }
    startsCode = text === '['
    if (offset < skipTo) continue
    if (kind === 'literal') {
      if (text.startsWith('#')) used.selectors.add(text.replace(/^#+'?|'$/g, ''))
    } else if (kind === 'keyword') keywords.push(`${keywords.pop() ?? ''}${text}`)
    else if (kind === 'name' && !followsValue && !isInLiteralArray) used.variables.add(text)
    else if (kind !== 'mark') used.selectors.add(text)
    else if (/[([{]$/.test(text)) keywords.push('')
    else if (')]}'.includes(text)) endMessage()
    else if ('.;'.includes(text)) {
      endMessage()
      keywords.push('')
    }
    if (text === '#(' || text === ')') isInLiteralArray = text === '#('
    followsValue = kind === 'name' || kind === 'literal' || /^[)\]};]$/.test(text)
  }
  endMessage()
  return used
}
