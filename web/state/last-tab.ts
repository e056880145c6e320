import { signal } from '@preact/signals'

/** Where the panel opens next. */
export const lastTab = signal('browse')
