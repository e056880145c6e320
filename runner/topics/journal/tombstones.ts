import type { Volume } from './volume.ts'

// A deleted topic leaves an empty marker file. Its journal recorded which commands had run, so
// without the marker a relay could replay them all.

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

/** False if a backup has restored the journal, even though the marker is still there. */
export function isDeleted(volume: Volume, topic: string): boolean {
  return volume.size(topic) === 0 && volume.names().includes(topic + SUFFIX)
}
