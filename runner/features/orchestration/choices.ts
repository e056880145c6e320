import { Problem } from '../../../shared/protocol/problem.ts'
import type { Offer, Picker } from '../../../shared/protocol/session.ts'

type Choice = Picker['choices'][number]
type Test = (choice: Choice, wanted: string) => boolean

const hasId: Test = ({ id }, wanted) => id.toLowerCase() === wanted
const hasName: Test = ({ name }, wanted) => name.toLowerCase() === wanted
const hasWord: Test = ({ name }, wanted) => name.toLowerCase().split(' ').includes(wanted)

const TESTS = { model: [hasId], mode: [hasName, hasWord, hasId] }
const CHOICES_NAMED = 20

/**
 * The id of the one choice that matches a plan's word. It never guesses, since runs are unattended.
 */
export function matchChoice(offer: Offer, picker: keyof typeof TESTS, wanted: string): string {
  const choices = offer[picker]?.choices ?? []
  if (choices.length === 0) {
    throw new Problem('notFound', `The agent offers no choice of ${picker}. Leave "${picker}" out.`)
  }
  const word = wanted.trim().toLowerCase()
  const matches = TESTS[picker].map((test) => choices.filter((choice) => test(choice, word)))
  const [only] = matches.find(({ length }) => length === 1) ?? []
  if (only) return only.id
  const amount = matches.flat().length > 0 ? 'more than one' : 'no'
  const ids = choices.slice(0, CHOICES_NAMED).map(({ id }) => id)
  throw new Problem(
    'notFound',
    `The agent has ${amount} ${picker} "${wanted}". Choose one of ${ids.join(', ')}.`,
  )
}
