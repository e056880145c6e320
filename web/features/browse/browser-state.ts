import { signal } from '@preact/signals'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { perTopic } from '../../state/per-topic.ts'

/** The browser's current selection. A field is set only if those before it are. */
export interface CodeLocation {
  readonly package?: string
  readonly className?: string
  readonly source?: CodeRef
}

export const useBrowser = perTopic(() => {
  const place = signal<CodeLocation>({})
  /** The deepest selection on this path, so that going up can show the row that was opened. */
  const trail = signal<CodeLocation>({})
  return {
    place,
    trail,
    enter(next: CodeLocation): void {
      trail.value = next
      place.value = next
    },
  }
})
