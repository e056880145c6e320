import { signal } from '@preact/signals'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { perTopic } from '../../state/per-topic.ts'

/** The browser's current selection. A field is set only if those before it are. */
export interface Place {
  readonly package?: string
  readonly className?: string
  readonly source?: CodeRef
}

export const useBrowser = perTopic(() => {
  const place = signal<Place>({})
  /** The deepest selection on this path, so that going up can show the row that was opened. */
  const trail = signal<Place>({})
  return {
    place,
    trail,
    enter(next: Place): void {
      trail.value = next
      place.value = next
    },
  }
})
