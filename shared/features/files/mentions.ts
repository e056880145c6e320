import { AT } from '../../smalltalk/mentions.ts'
import { parseJson } from '../../support/text.ts'

/** Text that is a mention if the topic's directory has such a path. */
export interface PathCandidate {
  readonly path: string
  readonly start: number
  readonly end: number
  /** It is quoted or begins with `./`, so it cannot have been meant as anything else. */
  readonly isExplicit: boolean
}

const LETTER = String.raw`[\p{L}\p{M}\p{N}_/-]`
/** A dot at the end belongs to the sentence. */
const BARE = String.raw`(?:\.*${LETTER})+`
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)+"`
const CANDIDATE = new RegExp(`${AT}(?:(${QUOTED})|(${BARE}))`, 'gu')
const IS_BARE = new RegExp(`^${BARE}$`, 'u')
const BEING_TYPED = new RegExp(String.raw`${AT}(?:${LETTER}|\.)+$`, 'u')
/** A word with neither of these is left to be a class's name. */
const PATH_MARK = /[./]/
const LONGEST_PATH = 500

export function pathCandidates(text: string): PathCandidate[] {
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: whole, 1: quoted, 2: bare = '', index }) => {
    const path = quoted ? parseJson(quoted) : PATH_MARK.test(bare) && bare
    if (typeof path !== 'string') return []
    const isExplicit = quoted !== undefined || path.startsWith('./')
    return { path, start: index, end: index + whole.length, isExplicit }
  })
}

export function formatPathMention(path: string): string {
  if (!IS_BARE.test(path)) return `@${JSON.stringify(path)}`
  return PATH_MARK.test(path) ? `@${path}` : `@./${path}`
}

/** The unfinished mention of a path that ends at the caret, from its `@`. */
export function pathBeingTyped(text: string, caret: number): string | undefined {
  return BEING_TYPED.exec(text.slice(Math.max(0, caret - LONGEST_PATH), caret))?.[0]
}
