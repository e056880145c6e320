import { signal } from '@preact/signals'

/** The tab at which the panel opens next. */
export const lastTab = signal('browse')
