import { signal } from '@preact/signals'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { perTopic } from '../../state/per-topic.ts'

/** Where the user is: each field needs those before it. */
export interface Place {
  readonly package?: string
  readonly className?: string
  readonly source?: CodeRef
}

export const useBrowser = perTopic(() => {
  const place = signal<Place>({})
  /** The deepest place visited on this path, so that going up shows the row that led there. */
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
