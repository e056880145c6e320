import type { Membership } from '../../../shared/client/device/membership.ts'
import { goalIsAchieved } from '../../../shared/features/goals/client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import { isRevoked } from '../../topics/commands.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { Schedule } from './schedule.ts'
import { resetIn } from './usage-limit.ts'

/** Sends prompts at a time, and tells devices when a usage limit resets. */
export const schedule = defineFeature({
  name: 'schedule',
  start: ({ membership }) => ({ forTopic: (topic) => scheduleFeature(topic, membership) }),
})

function scheduleFeature(topic: TopicContext, membership: Membership): TopicFeature {
  const prompts = new Schedule(topic, (device) => checkSender(membership, device))
  return {
    controls: {
      schedulePrompt(prompt, by) {
        if (topic.card().status === 'goalAchieved') throw goalIsAchieved()
        prompts.put({ ...prompt, by })
      },
      editScheduled(prompt, by) {
        prompts.requireWaiting(prompt.id)
        prompts.put({ ...prompt, by })
      },
      withdrawScheduled({ id }) {
        prompts.requireWaiting(id)
        prompts.remove(id)
      },
    },
    recorded(entry) {
      if (entry.kind === 'human') prompts.remove(entry.turn)
      if (entry.kind !== 'turnEnd' || entry.reason !== 'failed') return
      const at = resetIn(entry.detail ?? '', entry.at)
      if (at) topic.recorder.setHead({ limitReset: { turn: entry.turn, at } })
    },
    turnEnded: () => prompts.lookIn(0),
    stop: () => prompts.stop(),
  }
}

/** Revoking a lost phone must also stop what it has scheduled. */
async function checkSender(membership: Membership, sender: string): Promise<void> {
  if (!(await isRevoked(membership, sender))) return
  throw new Problem('forbidden', 'The device that scheduled it has been revoked.')
}
