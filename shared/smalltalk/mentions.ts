import type { CodeRef } from '../protocol/image.ts'

export type Mention =
  | { readonly type: 'code'; readonly ref: CodeRef }
  | { readonly type: 'screenshot'; readonly name: string }

/** Not in a word, an address or a point such as `3@4` or `(a + b)@Foo`. */
export const AT = String.raw`(?<![\p{L}\p{N}_@)\]/\\]|[\p{L}\p{N}][.+-])@`
const CLASS = String.raw`\p{Lu}[\p{L}\p{N}_]*`
const WORD = String.raw`[\p{L}_][\p{L}\p{N}_]*`
const BINARY = String.raw`[-+*/\\~<>=@%|&?!,]`
const SELECTOR = `(?:${WORD}:)+(?![\\p{L}_])|${WORD}|${BINARY}+`
const GAP = '[ \\t]{0,3}'

const SCREENSHOT = String.raw`sc-\d{8}-\d{3,}\.png`
const MENTION = new RegExp(
  `${AT}(?:(${SCREENSHOT})|(${CLASS})(?:( class)?${GAP}>>${GAP}#?(${SELECTOR}))?)`,
  'gu',
)
const BEING_TYPED = new RegExp(
  `${AT}(?:${CLASS}(?:(?: class)?${GAP}>(?:>${GAP}#?(?:[\\p{L}\\p{N}_:]+|${BINARY}+)?)?)?|[\\p{L}\\p{N}_.-]*)$`,
  'u',
)
const LONGEST_MENTION = 500

/** The mentions in a prompt, each once, in order. */
export function findMentions(text: string): Mention[] {
  const found = new Map<string, Mention>()
  for (const [, name, className = '', side, selector] of text.matchAll(MENTION)) {
    const ref = { className, classSide: side !== undefined, selector: withoutPunctuation(selector) }
    if (name) found.set(name, { type: 'screenshot', name })
    else found.set(formatRef(ref), { type: 'code', ref })
  }
  return [...found.values()]
}

/** In `@Foo>>+, then` the comma ends a clause; in `@Foo>>,` it is the selector. */
function withoutPunctuation(selector: string | undefined): string | undefined {
  return selector?.replace(/(?<=[^,?!])[,?!]$|(?<=^[,?!])[?!]$/, '')
}

/** `Foo`, `Foo>>bar` or `Foo class>>bar`. */
export function formatRef({ className, classSide, selector }: CodeRef): string {
  if (selector === undefined) return className
  return `${className}${classSide ? ' class' : ''}>>${selector}`
}

export function formatMention(ref: CodeRef): string {
  return `@${formatRef(ref)}`
}

/** The unfinished mention that ends at the caret, from its `@`. */
export function mentionBeingTyped(
  text: string,
  caret: number,
): { start: number; typed: string } | undefined {
  const from = Math.max(0, caret - LONGEST_MENTION)
  const match = BEING_TYPED.exec(text.slice(from, caret))
  return match ? { start: from + match.index, typed: match[0] } : undefined
}
