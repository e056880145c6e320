import { Problem } from '../../../shared/protocol/problem.ts'
import type { Offer, Picker, PickerName } from '../../../shared/protocol/session.ts'
import { excerpt } from '../../../shared/support/text.ts'

const MOST_ITEMS = 400
const NAME_CHARS = 100
const DESCRIPTION_CHARS = 160
/** Shared among a list's descriptions, so that a long list shortens them before it drops items. */
const LIST_CHARS = 8000
const CHOICES_NAMED = 20

/** An offer that is small enough for the head. Qwen Code's commands alone come to 560 KB. */
export function fitOffer({ model, mode, effort, commands, ...abilities }: Offer): Offer {
  const room = roomIn(commands ?? [])
  return {
    ...abilities,
    model: model && fitPicker(model),
    mode: mode && fitPicker(mode),
    effort: effort && fitPicker(effort),
    commands: commands
      ?.filter(({ name }) => name.length <= NAME_CHARS)
      .slice(0, MOST_ITEMS)
      .map(({ name, description, hint }) => ({
        name,
        description: excerpt(description, room),
        hint: hint && excerpt(hint, room),
      })),
  }
}

/** The id of the choice that has this id or name. */
export function findChoice(offer: Offer, picker: PickerName, wanted: string): string {
  const choices = offer[picker]?.choices ?? []
  if (choices.length === 0) {
    throw new Problem('notFound', `This topic's agent offers no choice of ${picker}.`)
  }
  const isWanted = (text: string): boolean => text.toLowerCase() === wanted.trim().toLowerCase()
  const exact = choices.find(({ id }) => id === wanted)
  const alike = exact ? [exact] : choices.filter(({ id, name }) => isWanted(id) || isWanted(name))
  if (alike[0] && alike.length === 1) return alike[0].id
  const ids = (alike.length > 0 ? alike : choices).map(({ id }) => id)
  const more = ids.length > CHOICES_NAMED ? ` and ${ids.length - CHOICES_NAMED} more` : ''
  throw new Problem(
    'notFound',
    `There is ${alike.length > 0 ? 'more than one' : 'no'} ${picker} "${excerpt(wanted, 60)}". Choose one of ${ids.slice(0, CHOICES_NAMED).join(', ')}${more}.`,
  )
}

function fitPicker({ current, choices }: Picker): Picker {
  const room = roomIn(choices)
  return {
    current,
    choices: choices
      .filter(({ id }, index) => index < MOST_ITEMS || id === current)
      .map(({ id, name, description }) => ({
        id,
        name: excerpt(name, NAME_CHARS),
        description: description && excerpt(description, room),
      })),
  }
}

function roomIn({ length }: readonly unknown[]): number {
  return Math.min(DESCRIPTION_CHARS, Math.floor(LIST_CHARS / Math.min(length, MOST_ITEMS)))
}
