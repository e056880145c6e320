// Finds the packages that a Metacello baseline declares, by reading it. Running it would need an
// image, and would change that image before anyone had asked. Wherever the answer depends on
// running code, a package counts as loaded.
import { type SmalltalkToken, tokenize } from '../../../shared/smalltalk/tokens.ts'

type Tokens = readonly SmalltalkToken[]

/** A `package:` or a `removePackage:`. Metacello applies those of a lower rank first. */
interface Step {
  readonly name: string
  readonly removes: boolean
  readonly rank: number
}

const OPENERS = new Set(['(', '[', '{', '#(', '#['])
const CLOSERS = new Set([')', ']', '}'])
/** Their arguments describe another project, where `package:` names its configuration. */
const OTHER_PROJECT = new Set(['baseline:', 'configuration:', 'project:'])
/** The methods in which a baseline adds attributes of its own. */
const ATTRIBUTE_METHODS = ['customProjectAttributes', 'project']

/** Thrown at code that may declare any package at all. */
class Unreadable extends Error {}

/**
 * `methods` are the sources of the baseline's instance side, by selector. `majors` are the versions
 * of Pharo that count. Undefined if the packages cannot be told.
 */
export function packagesOfBaseline(
  methods: ReadonlyMap<string, string>,
  majors: readonly number[],
): Set<string> | undefined {
  const tokens = new Map([...methods].map(([selector, source]) => [selector, tokenize(source)]))
  const entry = [...tokens].find(([, each]) => hasBaselinePragma(each))?.[0]
  if (entry === undefined) return undefined
  const packages = new Set<string>()
  try {
    for (const major of majors) {
      for (const name of new BaselineReader(tokens, major).packagesFrom(entry)) packages.add(name)
    }
  } catch (error) {
    if (error instanceof Unreadable) return undefined
    throw error
  }
  return packages.size > 0 ? packages : undefined
}

class BaselineReader {
  readonly #methods: ReadonlyMap<string, Tokens>
  /** From the most general to the most particular, as Metacello orders them. */
  readonly #attributes: readonly string[]
  readonly #steps: Step[] = []
  readonly #entered = new Set<string>()

  constructor(methods: ReadonlyMap<string, Tokens>, major: number) {
    this.#methods = methods
    this.#attributes = ['common', 'squeakCommon', 'pharo', `pharo${major}.x`, `pharo${major}.0.x`]
  }

  packagesFrom(selector: string): Set<string> {
    this.#enter(selector, 0)
    const packages = new Set<string>()
    for (const { name, removes } of this.#steps.toSorted((a, b) => a.rank - b.rank)) {
      if (removes) packages.delete(name)
      else packages.add(name)
    }
    return packages
  }

  #enter(selector: string, rank: number): void {
    const tokens = this.#methods.get(selector)
    // An inherited method can declare packages only if it is handed the spec.
    if (!tokens && selector.endsWith(':')) throw new Unreadable()
    if (!tokens || this.#entered.has(`${rank} ${selector}`)) return
    this.#entered.add(`${rank} ${selector}`)
    const patternLength = 2 * (selector.split(':').length - 1) || 1
    this.#read(tokens.slice(patternLength), rank)
  }

  #read(tokens: Tokens, rank: number): void {
    for (let at = 0; at < tokens.length; at++) {
      const text = tokens[at]?.text ?? ''
      if (text === 'super') throw new Unreadable()
      if (text === 'self') this.#readSendsToSelf(tokens.slice(at + 1), rank)
      if (text === 'for:') at += this.#readSection(messageAt(tokens, at))
      if (OTHER_PROJECT.has(text)) at += messageAt(tokens, at).length - 1
      if (text === 'package:' || text === 'removePackage:') {
        const name = soleLiteral(argumentAt(tokens, at + 1))
        if (name === undefined) throw new Unreadable()
        this.#steps.push({ name, removes: text !== 'package:', rank })
      }
    }
  }

  /** Reads `for: attributes do: block`, and returns how many tokens to skip after the first. */
  #readSection(message: Tokens): number {
    const condition = argumentAt(message, 1)
    const block = message.slice(condition.length + 2)
    for (const rank of this.#ranksOf(condition)) this.#read(block, rank)
    return message.length - 1
  }

  #ranksOf(condition: Tokens): number[] {
    const last = this.#attributes.length
    const inArray = condition[0]?.text === '#(' && condition.at(-1)?.text === ')'
    const isComputed = !inArray && condition.some(({ kind }) => kind === 'name')
    if (isComputed) return [last]
    return namesIn(condition).flatMap((name) => {
      if (this.#attributes.includes(name)) return this.#attributes.indexOf(name)
      return this.#mayBeCustom(name) ? last : []
    })
  }

  /** An attribute of its own may be worked out anywhere, but none is named after a platform. */
  #mayBeCustom(attribute: string): boolean {
    const hasOwn = ATTRIBUTE_METHODS.some((selector) => this.#methods.has(selector))
    return hasOwn && !/^(pharo[\d.x]+|squeak[\d.x]*|gemstone|gs[\d.x]+)$/.test(attribute)
  }

  /** `tokens` start after `self`. The sends may be a cascade. */
  #readSendsToSelf(tokens: Tokens, rank: number): void {
    const [first] = tokens
    if (first?.kind !== 'name' && first?.kind !== 'keyword') return
    const message = messageAt(tokens, 0)
    this.#enter(first.kind === 'name' ? first.text : selectorOf(message), rank)
    if (tokens[message.length]?.text !== ';') return
    this.#readSendsToSelf(tokens.slice(message.length + 1), rank)
  }
}

function hasBaselinePragma(tokens: Tokens): boolean {
  return tokens.some(({ text }, at) => text === 'baseline' && tokens[at - 1]?.text.endsWith('<'))
}

/** The tokens from `start` up to the first that `ends` them outside brackets, or an unmatched one. */
function takeUntil(
  tokens: Tokens,
  start: number,
  ends: (token: SmalltalkToken) => boolean,
): Tokens {
  const rest = tokens.slice(start)
  let depth = 0
  const length = rest.findIndex((token) => {
    if (OPENERS.has(token.text)) depth += 1
    if (CLOSERS.has(token.text)) depth -= 1
    return depth < 0 || (depth === 0 && ends(token))
  })
  return length < 0 ? rest : rest.slice(0, length)
}

function endsMessage({ text }: SmalltalkToken): boolean {
  return text === '.' || text === ';'
}

function messageAt(tokens: Tokens, start: number): Tokens {
  return takeUntil(tokens, start, endsMessage)
}

function argumentAt(tokens: Tokens, start: number): Tokens {
  return takeUntil(tokens, start, (token) => endsMessage(token) || token.kind === 'keyword')
}

function selectorOf(message: Tokens): string {
  const [keyword] = message
  return keyword ? keyword.text + selectorOf(message.slice(argumentAt(message, 1).length + 1)) : ''
}

/** The strings and symbols among the tokens. In a literal array a symbol needs no `#`. */
function namesIn(tokens: Tokens): string[] {
  return tokens
    .filter(({ kind }) => kind === 'literal' || kind === 'name')
    .map(({ text }) => text.replace(/^#*'?|'$/g, '').replaceAll("''", "'"))
}

function soleLiteral(tokens: Tokens): string | undefined {
  return tokens.length === 1 && tokens[0]?.kind === 'literal' ? namesIn(tokens)[0] : undefined
}
