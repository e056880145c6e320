import { computed, type ReadonlySignal, signal } from '@preact/signals'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import type { Chord } from './chord.ts'

/** Something that a person can do, whether from a menu, from the palette or by its shortcut. */
export interface PaletteAction {
  readonly label: string
  readonly chord?: Chord
  /** If set, the action is one of a set of choices, and this says whether it is chosen. */
  readonly checked?: boolean
  run(): unknown
}

/** What actions apply to, in the palette's order. */
const SCOPES = ['This topic', 'This run', 'App', 'List'] as const
export type ActionScope = (typeof SCOPES)[number]

export interface ScopedActions {
  readonly scope: ActionScope
  readonly actions: readonly PaletteAction[]
}

const offers = signal<ReadonlyMap<object, ScopedActions>>(new Map())

/** The actions of the components that are mounted now. */
export const offered: ReadonlySignal<readonly ScopedActions[]> = computed(() =>
  SCOPES.flatMap((scope) => [...offers.value.values()].filter((offer) => offer.scope === scope)),
)

/** Puts `actions` in the palette and binds their chords, for as long as the component is there. */
export function useActions(scope: ActionScope, actions: readonly PaletteAction[]): void {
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
