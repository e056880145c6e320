import type { PaletteAction } from './actions.ts'

/**
 * An action takes one by spreading it. The letters are among the few that are free both in a
 * browser's menus with Alt, and in a Mac's text fields with Control.
 */
export const SHORTCUTS = {
  palette: { label: 'Find a topic or action', chord: { key: 'k', command: true } },
  newTopic: { label: 'New topic…', chord: { key: 'c' } },
  next: { label: 'Next topic', chord: { key: 'ArrowDown' } },
  previous: { label: 'Previous topic', chord: { key: 'ArrowUp' } },
  waiting: { label: 'Next topic that needs you', chord: { key: 'w' } },
  search: { label: 'Search titles and transcripts', chord: { key: 'g' } },
  compose: { label: 'Write a message', chord: { key: 'i' } },
  answer: { label: 'Answer the approval', chord: { key: 'r' } },
  stop: { label: 'Stop the turn', chord: { key: 'q' } },
  sheet: { label: 'Keyboard shortcuts…', chord: { key: '/' } },
} as const satisfies Record<string, Omit<PaletteAction, 'run'>>
