import { Problem } from '../../../shared/protocol/problem.ts'
import { canAsk, typedLines } from './question.ts'

/** Asks only on a terminal: a script that deletes means it. */
export async function confirmDeletion(what: string): Promise<void> {
  if (canAsk() && !(await confirms(`Delete ${what}?`))) {
    throw new Problem('failed', 'Nothing was deleted.')
  }
}

export async function confirms(question: string): Promise<boolean> {
  for await (const line of typedLines(`${question} [y/N] `, new AbortController().signal)) {
    return /^y(es)?$/i.test(line.trim())
  }
  return false
}
