// A method's source, and how Tonel divides it into a pattern and a body in brackets.
import type { Scanner } from './scanner.ts'

export const UNCLASSIFIED = 'as yet unclassified'

const NAME = /[\p{L}_][\p{L}\p{N}_]*/uy
const KEYWORD = /[\p{L}_][\p{L}\p{N}_]*:(?!=)/uy
const BINARY = /[^\p{L}\p{N}\s_'"#$()[\]{}.;:^]+/uy
const GAP = /(?:\s+(?!\s)|"[^"]*")*/y
const COMMENT = /(?:"[^"]*")+/g
const SIGNIFICANT = /[^'"$#()[\]]*(['"$#()[\]])/y
const WORD = /\s*[^\s.]+/y
const WANTS_AN_ARGUMENT = /[-:+/\\*~<>=@,%|&?!]$/

/** How far from its start, and at which ` [`, the bracket of a misdivided method is looked for. */
const MISDIVIDED = { maxChars: 2000, maxBrackets: 4 }

export interface Pattern {
  readonly selector: string
  /** Where the selector, or else its last argument, ends. */
  readonly end: number
}

/** Reads the selector and arguments that begin at `start`, with any comments among them. */
export function readPattern(text: string, start = 0): Pattern | undefined {
  let end = start
  const take = (token: RegExp): string => {
    const at = skipGap(text, end)
    token.lastIndex = at
    const found = token.exec(text)?.[0] ?? ''
    if (found) end = at + found.length
    return found
  }
  let keywords = ''
  for (let keyword = take(KEYWORD); keyword; keyword = take(KEYWORD)) {
    if (!take(NAME)) return undefined
    keywords += keyword
  }
  if (keywords) return { selector: keywords, end }
  const binary = take(BINARY)
  const name = take(NAME)
  return name ? { selector: binary || name, end } : undefined
}

/** The first position from `start` on that is neither white space nor in a comment. */
export function skipGap(text: string, start: number): number {
  GAP.lastIndex = start
  GAP.test(text)
  return GAP.lastIndex
}

/**
 * Pharo's writer ends a pattern at the next white space, so it exports `depth^7` as `depth^7 [ ]`.
 * Finds such a bracket by checking that Pharo would have put it exactly there.
 */
export function findMisplacedBracket(
  text: string,
  start: number,
): { selector: string; bracket: number } | undefined {
  const head = text.slice(start, start + MISDIVIDED.maxChars)
  for (const { index } of [...head.matchAll(/ \[/g)].slice(0, MISDIVIDED.maxBrackets)) {
    const source = head.slice(0, index) + head.slice(index + 2)
    const selector = readPattern(source)?.selector
    if (selector && pharoPatternEnd(source, selector) === index) {
      return { selector, bracket: start + index + 1 }
    }
  }
  return undefined
}

/** Pharo takes words until it has seen every keyword and does not expect an argument. */
function pharoPatternEnd(source: string, selector: string): number | undefined {
  WORD.lastIndex = 0
  while (WORD.test(source)) {
    const taken = source.slice(0, WORD.lastIndex)
    let from = 0
    const complete = selector.split(/(?<=:)/).every((keyword) => {
      const at = taken.indexOf(keyword, from)
      from = at + keyword.length
      return at >= 0
    })
    if (complete && !WANTS_AN_ARGUMENT.test(taken)) return taken.length
  }
  return undefined
}

/**
 * Consumes a method from its pattern up to and including the bracket that closes it. The one at
 * `bracket` is not counted, since Pharo may have put it inside a string, a comment or a block.
 */
export function skipMethod(scanner: Scanner, name: string, bracket: number): void {
  /** Inside `#( )` a bracket is only a symbol. */
  let literalArrays = 0
  for (let open = 1; open > 0; ) {
    const char = scanner.match(SIGNIFICANT)?.[1]
    if (char === undefined) scanner.fail(`the method ${name} has no closing ]`, bracket)
    if (scanner.position === bracket + 1) continue
    if (char === "'" || char === '"') {
      scanner.position--
      scanner.quoted(char)
    } else if (char === '$') scanner.position++
    else if (literalArrays > 0) literalArrays += Number(char === '(') - Number(char === ')')
    else if (char === '#' && scanner.next === '(') {
      scanner.position++
      literalArrays = 1
    } else open += Number(char === '[') - Number(char === ']')
  }
}

/**
 * The source that Pharo's reader makes of the text before and inside the brackets. One thing
 * differs: Pharo would run `a [b]` together as `ab`, and this puts a space between them.
 */
export function joinSource(pattern: string, body: string): string {
  const head = withLineFeeds(pattern).replace(/ $/, '')
  const whole = withLineFeeds(body)
  const lastLine = whole.lastIndexOf('\n')
  const closesOnOwnLine = lastLine >= 0 && whole.slice(lastLine).trim() === ''
  const code = closesOnOwnLine ? whole.slice(0, lastLine) : whole.trimEnd()
  return head + (/\S$/.test(head) && /^[^\s.]/.test(code) ? ' ' : '') + code
}

/** Divides a source so that Pharo's reader finds its selector, and its writer keeps it readable. */
export function splitSource(source: string): { pattern: string; body: string } {
  const { selector = '', end = 0 } = readPattern(source) ?? {}
  let body = source.slice(end)
  let moved = ''
  // The reader takes any [ for the body's start, and loses its place at a doubled quote.
  let pattern = source.slice(0, end).replace(COMMENT, (comment, at: number) => {
    if (!/\[|""/.test(comment))
      return /\s/.test(source.charAt(at + comment.length)) ? comment : `${comment} `
    moved += ` ${comment}`
    return ' '
  })
  // It would also take `=other` for a selector.
  const afterSelector = skipGap(pattern, 0) + selector.length
  if (/^[^\p{L}_]/u.test(selector) && /\S/.test(pattern.charAt(afterSelector))) {
    pattern = `${pattern.slice(0, afterSelector)} ${pattern.slice(afterSelector)}`
  }
  if (/^[^\s.]/.test(body)) body = ` ${body}`
  return { pattern: pattern.trimStart(), body: moved + body }
}

/**
 * Leaves out what a trip through Tonel changes: a comment before the selector, and the space in
 * the pattern and around the body. Stored sync state holds digests of this text.
 */
export function canonicalMethod(protocol: string, source: string): string {
  const { pattern, body } = splitSource(source)
  return [
    canonicalProtocol(protocol),
    pattern.slice(skipGap(pattern, 0)).replace(/\s+/g, ' ').replace(/: ?/g, ': ').trim(),
    body.replace(/^[ \t]+/, '').trimEnd(),
  ].join('\n')
}

/** An extension's protocol only names a package, and Pharo finds that in any case. */
export function canonicalProtocol(protocol: string): string {
  return protocol.startsWith('*') ? protocol.toLowerCase() : protocol
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
