export interface Chord {
  /** As `KeyboardEvent.key` has it, with letters in lower case. */
  readonly key: string
  /** Held with Ctrl, or ⌘ on a Mac, in place of the usual Alt. */
  readonly command?: true
}

export type Keystroke = Pick<
  KeyboardEvent,
  'key' | 'code' | 'altKey' | 'ctrlKey' | 'metaKey' | 'shiftKey'
>

const MODIFIERS = ['altKey', 'ctrlKey', 'metaKey'] as const
const NAMES = {
  pc: { altKey: 'Alt+', ctrlKey: 'Ctrl+', metaKey: 'Meta+' },
  mac: { altKey: '⌥', ctrlKey: '⌃', metaKey: '⌘' },
}
const ARROWS: Record<string, string> = { ArrowUp: '↑', ArrowDown: '↓' }

export const isMac = (): boolean => /Mac|iPad|iPhone/.test(navigator.platform)

function modifierOf({ key, command }: Chord, mac: boolean): (typeof MODIFIERS)[number] {
  if (command) return mac ? 'metaKey' : 'ctrlKey'
  // On a Mac, Option with a letter types a character, and Control with an arrow is the system's.
  return mac && !ARROWS[key] ? 'ctrlKey' : 'altKey'
}

export function matches(chord: Chord, stroke: Keystroke, mac = isMac()): boolean {
  const held = modifierOf(chord, mac)
  // Exactly one modifier, because Windows reports AltGr as Ctrl with Alt.
  if (MODIFIERS.some((modifier) => stroke[modifier] !== (modifier === held))) return false
  // Some layouts need Shift for a sign, and none for a letter or an arrow.
  if (stroke.shiftKey && /^[a-z]/i.test(chord.key)) return false
  return keyOf(stroke).toLowerCase() === chord.key.toLowerCase()
}

/** On a layout without Latin letters, the key's place on a US keyboard gives its letter. */
function keyOf({ key, code }: Keystroke): string {
  const foreign = /^[^\p{Script=Latin}\p{ASCII}]/u.test(key)
  return foreign && code.startsWith('Key') ? code.slice('Key'.length) : key
}

export function describeChord(chord: Chord, mac = isMac()): string {
  const modifier = NAMES[mac ? 'mac' : 'pc'][modifierOf(chord, mac)]
  return modifier + (ARROWS[chord.key] ?? chord.key.toUpperCase())
}
