// The other shells split and quote words themselves. Bash leaves both to whoever completes.

type Quote = '' | '"' | "'"

export interface BashLine {
  /** Without their quotes. The last is the one at the cursor, and may be empty. */
  readonly words: readonly string[]
  /** The quote that is still open. */
  readonly quote: Quote
}

export function splitLine(line: string): BashLine {
  const words: string[] = []
  let word: string | undefined
  let quote: Quote = ''
  for (let at = 0; at < line.length; at++) {
    const char = line.charAt(at)
    if (!quote && /[ \t\n]/.test(char)) {
      if (word !== undefined) words.push(word)
      word = undefined
      continue
    }
    word ??= ''
    if (char === quote) quote = ''
    else if (!quote && (char === '"' || char === "'")) quote = char
    else if (char === '\\' && escapes(line.charAt(at + 1), quote)) word += line.charAt(++at)
    else word += char
  }
  return { words: [...words, word ?? ''], quote }
}

function escapes(next: string, quote: Quote): boolean {
  return quote === '' || (quote === '"' && '$`"\\'.includes(next))
}

/**
 * What bash is to put in place of `typed` so that the word ends in `rest`. `typed` may be only the
 * word's tail, since bash also breaks words at `:` and `=`.
 */
export function extend(typed: string, rest: string, quote: Quote): string {
  // Candidates that differ in an escaped character share its backslash, which bash has inserted.
  const kept = quote === "'" ? typed : typed.replace(/(?<!\\)((?:\\\\)*)\\$/, '$1')
  if (!quote) return kept + rest.replace(/[^\w./:=@%+,\u0080-\uffff-]/g, '\\$&')
  const inside = quote === '"' ? rest.replace(/[$`"\\]/g, '\\$&') : rest
  const outside = quote === '"' ? /!/g : /'/g
  const text = kept + inside.replace(outside, `${quote}\\$&${quote}`)
  // Bash closes the quote unless the text ends in one.
  return text.endsWith(quote) ? text + quote : text
}
