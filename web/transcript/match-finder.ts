import { fold } from '../../shared/support/match.ts'

/** Reduces text for comparing. Rendering drops Markdown marks and white space between blocks. */
type Key = (text: string) => string
const exact: Key = (text) => fold(text).replace(/\s/g, '')
const wordsOnly: Key = (text) => fold(text).replace(/[^\p{L}\p{N}]/gu, '')

/** Markdown that is not rendered yet still contains its links' addresses. */
const LINK_TARGET = /\]\([^()\s]*\)/g
const UNDRAWN = '.markdown-far'
/** Leaves out the button that fetches the rest of a long output, since that is never searched. */
const FOLDED = '.disclosure[aria-expanded="false"], .show-more:not(.tool-section *)'

/** Finds a phrase in an item of the transcript, which may be folded or not yet drawn. */
export class MatchFinder {
  readonly #item: HTMLElement
  readonly #phrase: string
  /** The part of the item that is known to hold the phrase. */
  #scope: HTMLElement
  #match: Range | undefined

  constructor(item: HTMLElement, phrase: string) {
    this.#item = item
    this.#phrase = phrase
    this.#scope = item
    // The card is opened even for a match in its title, which a closed card truncates.
    item.querySelector<HTMLElement>(`:scope > * > :is(${FOLDED})`)?.click()
  }

  /** The match, or the closest element to it that has been found so far. */
  get box(): DOMRect {
    return (this.#match ?? this.#scope).getBoundingClientRect()
  }

  /** Call whenever the item has changed. Each call unfolds one more part, until it has the match. */
  look(): void {
    if (!this.#scope.isConnected) this.#scope = this.#item
    const match = findRange(this.#scope, this.#phrase)
    const undrawn = match?.startContainer.parentElement?.closest<HTMLElement>(UNDRAWN)
    if (undrawn) this.#scope = undrawn
    this.#match = undrawn ? undefined : match
    if (!match) this.#scope.querySelector<HTMLElement>(FOLDED)?.click()
    if (!this.#match) return
    CSS.highlights?.set('found', new Highlight(this.#match))
    scrollSidewaysTo(this.#match)
  }
}

function findRange(scope: HTMLElement, phrase: string): Range | undefined {
  const nodes: Text[] = []
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
  while (walker.nextNode()) nodes.push(walker.currentNode as Text)
  const texts = nodes.map(({ data }) => data)
  const unlinked = texts.map((text) => text.replace(LINK_TARGET, (all) => ' '.repeat(all.length)))
  return rangeOf(texts, exact) ?? rangeOf(unlinked, wordsOnly)

  function rangeOf(texts: string[], key: Key): Range | undefined {
    const [keys, needle] = [texts.map(key), key(phrase)]
    const at = keys.join('').indexOf(needle)
    if (at < 0 || needle === '') return undefined

    /** Maps a character at `index` of the joined keys back to its text node and its range there. */
    function locate(index: number): { node: Text; start: number; end: number } {
      let [left, which, start, end] = [index, 0, 0, 0]
      while (left >= (keys[which] as string).length) left -= (keys[which++] as string).length
      for (const character of texts[which] as string) {
        if (left < 0) break
        left -= key(character).length
        start = end
        end += character.length
      }
      return { node: nodes[which] as Text, start, end }
    }

    const [first, last] = [locate(at), locate(at + needle.length - 1)]
    const range = new Range()
    range.setStart(first.node, first.start)
    range.setEnd(last.node, last.end)
    return range
  }
}

function scrollSidewaysTo(match: Range): void {
  const box = match.startContainer.parentElement?.closest('pre, .markdown-table')
  if (!box) return
  const [inner, outer] = [match.getBoundingClientRect(), box.getBoundingClientRect()]
  if (inner.left >= outer.left && inner.right <= outer.right) return
  box.scrollLeft += inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2
}
