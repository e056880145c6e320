import { defineFeature } from '../../core/feature.ts'
import type { Log } from '../../system/log/log.ts'
import type { TopicFeature } from '../../topics/feature.ts'

/** Logs when a topic's turns start and end. */
export const logging = defineFeature({
  name: 'logging',
  start: ({ log }) => ({ forTopic: ({ id }) => loggingFeature(id, log) }),
})

function loggingFeature(topic: string, log: Log | undefined): TopicFeature {
  return {
    recorded(entry) {
      if (entry.kind === 'human') log?.({ event: 'turnStarted', topic, turn: entry.turn })
      if (entry.kind === 'turnEnd') {
        log?.({ event: 'turnEnded', topic, turn: entry.turn, reason: entry.reason })
      }
    },
  }
}
