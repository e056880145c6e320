import { RUN } from '../../../shared/protocol/kinds.ts'
import { defineFeature } from '../../core/feature.ts'
import { activityFeature } from './activity.ts'
import { archiveFeature, QuietSweep } from './archive.ts'

/** Keeps what the list shows of a topic: its last line, what is read, and its pin or archiving. */
export const inbox = defineFeature({
  name: 'inbox',
  start(runner) {
    const sweep = new QuietSweep(runner)
    return {
      forTopic: (topic) => [activityFeature(topic), archiveFeature(topic), sweep.watch(topic)],
      hidden: { kind: RUN, forTopic: archiveFeature },
    }
  },
})
