import { excerpt } from '../../support/text.ts'

/** The title of a topic that was given none, until its first prompt. */
export const UNTITLED = 'Untitled'

const TITLE_CHARS = 60

/** The first line of `text` that has words, without Markdown's marks, and cut between words. */
export function titleFrom(text: string): string {
  const line = text
    .split(/[\r\n]+/)
    .find((each) => /[\p{L}\p{N}]/u.test(each) && !/^\s*```/.test(each))
  if (!line) return UNTITLED
  const title = excerpt(line.replace(/^\s*(#+|>|[-*])\s+/, ''), TITLE_CHARS)
  return title.replace(/(?<=.{20})\s+\S*…$/, '…')
}
