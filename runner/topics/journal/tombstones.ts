import type { Volume } from './volume.ts'

// A deleted topic leaves an empty file. Its journal knew which commands had been obeyed, and
// without either the relay could have them all obeyed again.

const SUFFIX = '.deleted'

/** The topics that have a journal. */
export function topicsOn(volume: Volume): string[] {
  return volume.names().filter((name) => !name.endsWith(SUFFIX))
}

/** Removes a topic's journal for good. */
export function deleteJournal(volume: Volume, topic: string): void {
  if (!volume.names().includes(topic)) return
  volume.replace(topic + SUFFIX, [])
  volume.remove(topic)
}

/** A journal that a backup has brought back counts for more than the tombstone beside it. */
export function isDeleted(volume: Volume, topic: string): boolean {
  return volume.size(topic) === 0 && volume.names().includes(topic + SUFFIX)
}
