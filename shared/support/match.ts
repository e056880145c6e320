import { headOf } from './text.ts'

const BEFORE_CHARS = 30
const AFTER_CHARS = 90

/** Letters that Unicode does not take apart into a plain letter and an accent. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  ς: 'σ',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  æ: 'ae',
  œ: 'oe',
}

/** Whether `text` holds `phrase`, whatever their case, accents and spacing. */
export function contains(text: string, phrase: string): boolean {
  return fold(tidy(text)).includes(fold(tidy(phrase.trim())))
}

/** The first match of `phrase` in `text`, with some of the text around it. */
export function findPhrase(
  text: string,
  phrase: string,
): Record<'before' | 'match' | 'after', string> | undefined {
  const line = tidy(text)
  const needle = fold(tidy(phrase.trim()))
  const at = fold(line).indexOf(needle)
  if (at < 0 || needle === '') return undefined
  // Folding changes lengths, so walk the line to find the same stretch in it.
  let [start, end, folded] = [0, 0, 0]
  for (const character of line) {
    if (folded >= at + needle.length) break
    if (folded <= at) start = end
    folded += fold(character).length
    end += character.length
  }
  const before = line.slice(Math.max(0, start - BEFORE_CHARS), start).replace(/^\p{Cs}/u, '')
  const after = headOf(line.slice(end), AFTER_CHARS)
  return {
    before: before.length < start ? `…${before}` : before,
    match: line.slice(start, end),
    after: end + after.length < line.length ? `${after}…` : after,
  }
}

/** Markdown without the marks of emphasis and code, or the addresses of links. */
export function withoutFormatting(markdown: string): string {
  return markdown
    .replace(/\[([^[\]]*)\]\([^()\s]*\)/g, '$1')
    .replace(/(\s[*_]+(?=\s)|[\p{L}\d]_+(?=[\p{L}\d]))|[*_`]|~~/gu, '$1')
}

function tidy(text: string): string {
  return text.normalize().replace(/\s+/g, ' ')
}

/** Text without its case and accents. */
export function fold(text: string): string {
  return text.replace(/\P{ASCII}/gu, foldCharacter).toLowerCase()
}

function foldCharacter(character: string): string {
  const bare = character
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase()
  return PLAIN[bare] ?? bare
}
