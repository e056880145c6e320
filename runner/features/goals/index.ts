import { checkGoalText, goalIsAchieved } from '../../../shared/features/goals/client.ts'
import type { Goal } from '../../../shared/features/goals/schema.ts'
import type { EndReason, EntryOf } from '../../../shared/protocol/entries.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import type { Prompt, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { results } from '../results/index.ts'
import { sync } from '../sync/index.ts'
import { commandNamed } from './check.ts'
import { type Judgement, judge, resultPath, runHook } from './judge.ts'
import { StallMonitor } from './monitor.ts'
import { afterEnding } from './progress.ts'
import { GoalRecord } from './record.ts'
import { removeResult, resultFileName } from './result-file.ts'
import type { CheckParts } from './test-check.ts'
import { instructions, objectionToAgent } from './wording.ts'

export { commandNamed } from './check.ts'
export { resultPath } from './judge.ts'
export { GoalRecord } from './record.ts'
export { readGoalResult } from './result-file.ts'

/** Keeps an agent working until a check shows that its goal is achieved. */
export const goals = defineFeature({
  name: 'goals',
  needs: { sync, results },
  // A check's objection follows the prompt's own mentions and files.
  after: ['mentions', 'attachments'],
  start: (_, { sync, results: { copies } }) => ({
    forTopic: (topic, binding) => goalFeature({ ...sync.partsOf(topic, binding), copies }),
  }),
})

/**
 * The card is changed in `recorded`, which puts the change in the same batch as the turn's start or
 * end. So no device sees a goal without its turn, and the goal is kept if the agent never starts.
 */
function goalFeature(parts: CheckParts): TopicFeature {
  const { topic } = parts
  const { recorder } = topic
  const record = new GoalRecord(recorder)
  const monitor = new StallMonitor(topic, record)
  const stopping = new AbortController()
  const resultFile = resultFileName(topic.id)
  let admitted: Prompt | undefined
  let judgement: Judgement | undefined
  monitor.lookIn()

  function openGoal(): Goal {
    if (record.open) return record.open
    if (topic.card().goal) throw goalIsAchieved()
    throw new Problem('notFound', 'This topic has no goal. Set one first.')
  }

  function started({ turn, text, by }: EntryOf<'human'>): void {
    judgement = undefined
    if (admitted?.goal) {
      record.replace({ id: turn, text: admitted.goalText ?? text, check: admitted.goal.check })
    } else if (record.open && by) record.renew()
    admitted = undefined
    if (record.open) record.note({ eager: false })
  }

  function ended(reason: EndReason): void {
    const goal = record.open
    if (!goal) return
    const { progress, gaveUp } = afterEnding(record.progress, reason)
    record.note(progress)
    if (judgement?.outcome === 'passed') {
      record.achieve(goal, judgement.result)
      postNotice(recorder, 'info', `Goal achieved.\n${judgement.result}`.trim(), { achieved: true })
    } else if (gaveUp) record.giveUp(gaveUp)
    else if (judgement?.outcome === 'unchecked') record.giveUp('unchecked')
    else if (judgement) record.note({ objection: judgement.objection, eager: true })
  }

  return {
    controls: {
      pauseGoal({ paused }) {
        openGoal()
        record.amend({ paused: paused || undefined })
        if (paused) return
        record.renew()
        record.note({ eager: !topic.isBusy() })
        monitor.lookIn()
      },
      clearGoal() {
        openGoal()
        record.replace(undefined)
      },
      continueTopic(_, by) {
        if (topic.card().status !== 'goalAchieved') {
          throw new Problem(
            'conflict',
            'This topic has no achieved goal, so it takes prompts already.',
          )
        }
        record.dropAchieved()
        postNotice(recorder, 'info', `${by.name} continued the topic in the same session.`)
      },
    },
    async admit(prompt) {
      if (topic.card().status === 'goalAchieved') throw goalIsAchieved()
      if (monitor.isContinuation(prompt.text) && !monitor.hasActiveGoal) {
        throw new Problem('conflict', 'The goal is no longer pursued.')
      }
      if (prompt.goal) checkGoalText(prompt.goalText ?? prompt.text)
      const command = prompt.goal?.check?.command
      if (command) commandNamed(command, await topic.settings())
      if (prompt.goal?.check?.clean) await parts.copies.baseOf(parts)
      admitted = prompt
    },
    recorded(entry) {
      monitor.noteActivity()
      if (entry.kind === 'human') started(entry)
      if (entry.kind === 'turnEnd') ended(entry.reason)
    },
    async beforeTurn({ id, text, blocks }) {
      const goal = record.open
      const [first] = blocks
      if (!goal || first?.type !== 'text') return
      // A result file from an earlier turn must not count for this one.
      await removeResult(await resultPath(topic))
      const brief = instructions(goal, resultFile)
      if (id === goal.id) {
        const { useCommandOnGoalSet, goalSetCommand } = await topic.settings()
        const command = useCommandOnGoalSet && goalSetCommand ? `${goalSetCommand} ` : ''
        blocks[0] = { ...first, text: `${command}${first.text}\n\n${brief}` }
      } else if (monitor.isContinuation(text)) {
        // A new session, or one that was compacted, no longer knows the goal.
        blocks[0] = { ...first, text: `${first.text}\n\n${goal.text}\n\n${brief}` }
      }
      const { objection } = record.progress
      if (!objection) return
      blocks.push({ type: 'text', text: objectionToAgent(objection, resultFile) })
      record.note({ objection: undefined })
    },
    async afterTurn({ signal }, { reason }) {
      const goal = record.open
      if (!goal || signal.aborted || (reason !== 'done' && reason !== 'limit')) return
      judgement = await judge(parts, goal, signal)
    },
    turnEnded() {
      const { goal } = topic.card()
      if (goal?.result !== undefined) void runHook(topic, goal, stopping.signal)
      monitor.lookIn()
    },
    stop() {
      stopping.abort()
      monitor.stop()
    },
  }
}
