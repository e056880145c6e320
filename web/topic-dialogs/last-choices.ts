import * as z from 'zod/mini'
import { parseJson } from '../../shared/support/text.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'

const Choices = z.record(z.string(), z.string())

/** The values of a form's fields, by name. */
export type Choices = Partial<z.infer<typeof Choices>>

/** What was last chosen on this device. `scope` names what the choices belong to, such as a runner. */
export function lastChoices(...scope: string[]): Choices {
  return Choices.safeParse(parseJson(readLocal(keyOf(scope)))).data ?? {}
}

export function rememberChoices(choices: Choices, ...scope: string[]): void {
  writeLocal(keyOf(scope), JSON.stringify(choices))
}

function keyOf(scope: readonly string[]): string {
  return ['last-choices', ...scope].join('/')
}
