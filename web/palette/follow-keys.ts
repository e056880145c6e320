import { attempt } from '../ui/toast.tsx'
import { offered } from './actions.ts'
import { isMac, matches } from './chord.ts'

/** Runs the action whose shortcut is pressed. Returns a function that stops listening. */
export function followKeys(): () => void {
  addEventListener('keydown', onKeyDown)
  return () => removeEventListener('keydown', onKeyDown)
}

function onKeyDown(event: KeyboardEvent): void {
  // Autofill raises a keydown that has no key.
  if (!event.key || event.defaultPrevented || event.isComposing || isFieldKey(event)) return
  const actions = offered.peek().flatMap((offer) => offer.actions)
  const action = actions.find(({ chord }) => chord && matches(chord, event))
  if (!action) return
  event.preventDefault()
  // Leaving a dialog would lose what was typed in it.
  if (!event.repeat && !document.querySelector('dialog[open]')) void attempt(action.run)
}

/** Alt with an arrow opens a select, and on a Mac moves the caret by paragraphs. */
function isFieldKey({ key, target }: KeyboardEvent): boolean {
  if (!key.startsWith('Arrow')) return false
  if (target instanceof HTMLSelectElement) return true
  return isMac() && target instanceof HTMLTextAreaElement && target.value !== ''
}
