import { join } from 'node:path'
import { describeCheck, type Goal, RESULT_CHARS } from '../../../shared/features/goals/schema.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { headOf } from '../../../shared/support/text.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { NOTICE_CHARS, postNotice } from '../../topics/notices.ts'
import { runCheck } from './check.ts'
import { withDeadline } from './deadline.ts'
import { type GoalFacts, runLocalCommand } from './local-command.ts'
import { readGoalResult, removeResult, resultFileName } from './result-file.ts'
import type { CheckParts } from './test-check.ts'

export type Judgement =
  | { readonly outcome: 'passed'; readonly result: string }
  | { readonly outcome: 'failed'; readonly objection: string }
  | { readonly outcome: 'unchecked' }

export async function resultPath(topic: TopicContext): Promise<string> {
  return join(await topic.directory(), resultFileName(topic.id))
}

/** Reads the agent's result file and runs the goal's check. Undefined if there is no such file. */
export async function judge(
  parts: CheckParts,
  goal: Goal,
  signal: AbortSignal,
): Promise<Judgement | undefined> {
  const { topic } = parts
  const { recorder } = topic
  const path = await resultPath(topic)
  const object = (why: string): Judgement => {
    postNotice(recorder, 'warning', `The agent's result does not count.\n${why}`)
    return { outcome: 'failed', objection: headOf(why, NOTICE_CHARS) }
  }
  const reported = await readGoalResult(path)
  if (!reported) return undefined
  if ('objection' in reported) return object(reported.objection)
  if (goal.check) {
    postNotice(recorder, 'info', `Checking the result with ${describeCheck(goal.check)}.`)
    const verdict = await runCheck(
      parts,
      goal.check,
      await factsOf(topic, goal, reported.result),
      signal,
    )
    if (verdict.outcome === 'failed') return object(verdict.why)
    if (verdict.outcome === 'unchecked') {
      postNotice(recorder, 'error', `The check could not run. ${verdict.why}`)
      return { outcome: 'unchecked' }
    }
  }
  const isWhole = reported.result.length <= RESULT_CHARS
  if (isWhole) await removeResult(path)
  const rest = isWhole ? '' : `\n\n[Cut here. The whole result is in ${resultFileName(topic.id)}.]`
  return { outcome: 'passed', result: headOf(reported.result, RESULT_CHARS) + rest }
}

/** Runs `goalAchievedCommand`. A failure is reported, and the goal stays achieved. */
export async function runHook(topic: TopicContext, goal: Goal, outer: AbortSignal): Promise<void> {
  const complain = (text: string): void => postNotice(topic.recorder, 'warning', text)
  try {
    const { goalAchievedCommand: argv, goalCheckTimeoutSeconds: seconds } = await topic.settings()
    if (!argv) return
    const facts = await factsOf(topic, goal, goal.result ?? '')
    await topic.recorder.commit()
    const { outcome, report } = await withDeadline(
      { clock: topic.clock, seconds, outer },
      (signal) => runLocalCommand(argv, facts, signal),
    )
    if (outcome !== 'succeeded') complain(`\`goalAchievedCommand\` ${report}`)
  } catch (error) {
    if (!outer.aborted) complain(`\`goalAchievedCommand\` failed. ${messageOf(error)}`)
  }
}

async function factsOf(topic: TopicContext, goal: Goal, result: string): Promise<GoalFacts> {
  const { title } = topic.card()
  const dir = await topic.directory()
  return { topic: topic.id, title, dir, goal: goal.text, result }
}
