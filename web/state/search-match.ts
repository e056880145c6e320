import { signal } from '@preact/signals'

/** The match that a search result leads to, until its topic's page takes it. */
export const sought = signal<{ topic: string; item: number; phrase: string } | undefined>(undefined)
