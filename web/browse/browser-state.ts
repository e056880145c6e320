import { signal } from '@preact/signals'
import type { CodeRef, TestReport, TestTarget } from '../../shared/protocol/image.ts'
import { perTopic } from '../panel/per-topic.ts'
import { Task } from '../ui/task.ts'

/** Where the user is: each field needs those before it. */
export interface Place {
  readonly package?: string
  readonly className?: string
  readonly source?: CodeRef
}

export const useBrowser = perTopic(({ topic }) => {
  const tests = new Task<{ name: string; report: TestReport }>()
  const place = signal<Place>({})
  /** The deepest place visited on this path, so that going up shows the row that led there. */
  const trail = signal<Place>({})
  return {
    place,
    trail,
    tests,
    enter(next: Place): void {
      trail.value = next
      place.value = next
    },
    runTests: (name: string, target: TestTarget): Promise<void> =>
      tests.run(async () => ({ name, report: await topic.control('runTests', { target }) })),
  }
})
