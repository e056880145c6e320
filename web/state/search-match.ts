import { signal } from '@preact/signals'

/** The search result that was tapped. The topic's page clears it and scrolls to the match. */
export const searchMatch = signal<{ topic: string; item: number; phrase: string } | undefined>(
  undefined,
)
