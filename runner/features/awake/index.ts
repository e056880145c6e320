import { defineFeature } from '../../core/feature.ts'
import { Wakefulness } from './wakefulness.ts'

/** Keeps the computer awake while a turn is under way. */
export const awake = defineFeature({
  name: 'awake',
  start({ membership, report }) {
    const wakefulness = new Wakefulness(membership.platform.clock, report)
    return { forTopic: (topic) => wakefulness.feature(topic), close: () => wakefulness.close() }
  },
})
