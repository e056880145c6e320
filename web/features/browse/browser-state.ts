import { computed, type Signal, signal } from '@preact/signals'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import type { QueryParams } from '../../../shared/protocol/queries.ts'
import { perTopic } from '../../state/per-topic.ts'

export type UsageKind = QueryParams<'usages'>['kind']

/** What one screen of the browser shows. */
export type Place =
  | { readonly kind: 'packages' | 'find' }
  | { readonly kind: 'package' | 'class' | 'hierarchy' | UsageKind; readonly name: string }
  | { readonly kind: 'definition' | 'method' | 'newMethod'; readonly ref: CodeRef }

/** A screen on the way here, with what going back to it restores. */
interface Visit {
  readonly id: number
  readonly place: Place
  readonly filter: Signal<string>
  readonly protocol: Signal<string>
  readonly from?: Visit
  opened?: Place
}

export const useBrowser = perTopic(() => {
  let visits = 0
  const visit = (place: Place, from?: Visit): Visit => {
    return { id: visits++, place, from, filter: signal(''), protocol: signal('') }
  }
  const current = signal(visit({ kind: 'packages' }))
  return {
    current: computed(() => current.value),
    enter(place: Place): void {
      current.peek().opened = place
      current.value = visit(place, current.peek())
    },
    /** Shows `place` afresh, in place of the current screen. */
    replace(place: Place): void {
      current.value = visit(place, current.peek().from)
    },
    back(): void {
      current.value = current.peek().from ?? current.peek()
    },
    restart(): void {
      current.value = visit({ kind: 'packages' })
    },
  }
})

export function titleOf(place: Place): string {
  switch (place.kind) {
    case 'packages':
      return 'Packages'
    case 'find':
      return 'Find'
    case 'package':
    case 'class':
      return place.name
    case 'hierarchy':
      return `Hierarchy of ${place.name}`
    case 'senders':
      return `Senders of ${place.name}`
    case 'implementors':
      return `Implementors of ${place.name}`
    case 'references':
      return `References to ${place.name}`
    case 'definition':
      return 'Class definition'
    case 'method':
      return place.ref.selector ?? ''
    case 'newMethod':
      return 'New method'
  }
}
