import { computed, type ReadonlySignal, signal } from '@preact/signals'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import type { Chord } from './chord.ts'

/** Something that a person can do, whether from a menu, from the palette or by its shortcut. */
export interface Action {
  readonly label: string
  readonly chord?: Chord
  /** Given, it makes the action one of a set of choices. */
  readonly checked?: boolean
  run(): unknown
}

/** What actions apply to, in the palette's order. */
const SCOPES = ['This topic', 'This run', 'App', 'List'] as const
export type Scope = (typeof SCOPES)[number]

export interface Offer {
  readonly scope: Scope
  readonly actions: readonly Action[]
}

const offers = signal<ReadonlyMap<object, Offer>>(new Map())

/** What the parts now on screen offer. */
export const offered: ReadonlySignal<readonly Offer[]> = computed(() =>
  SCOPES.flatMap((scope) => [...offers.value.values()].filter((offer) => offer.scope === scope)),
)

/** Puts `actions` in the palette and binds their chords, for as long as the component is there. */
export function useOffer(scope: Scope, actions: readonly Action[]): void {
  const owner = useMemo(() => ({}), [])
  useLayoutEffect(() => {
    offers.value = new Map(offers.peek()).set(owner, { scope, actions })
  })
  useLayoutEffect(
    () => () => {
      offers.value = new Map([...offers.peek()].filter(([each]) => each !== owner))
    },
    [owner],
  )
}
