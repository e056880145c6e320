/**
 * `name` is the last part of a tab's address, and `action` opens it from a menu or the palette. An
 * `imageless` tab works as well without an image.
 */
export const TABS = [
  { name: 'browse', label: 'Browse', action: 'Browse the image', imageless: false },
  { name: 'playground', label: 'Playground', action: 'Playground', imageless: false },
  { name: 'sync', label: 'Sync', action: 'Sync image and files', imageless: false },
  { name: 'screen', label: 'Screen', action: "Capture the image's screen", imageless: false },
  { name: 'review', label: 'Review', action: 'Review changes', imageless: true },
] as const

export type Tab = (typeof TABS)[number]
