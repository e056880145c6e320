import { defineFeature } from '../../core/feature.ts'
import { KeepAwake } from './keep-awake.ts'

/** Keeps the computer awake while a turn is under way. */
export const awake = defineFeature({
  name: 'awake',
  start({ membership, report }) {
    const wakefulness = new KeepAwake(membership.platform.clock, report)
    return { forTopic: (topic) => wakefulness.feature(topic), close: () => wakefulness.close() }
  },
})
