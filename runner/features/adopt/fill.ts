import { newId } from '../../../shared/crypto/secrets.ts'
import type { EarlierTopic } from '../../../shared/features/adopt/index.ts'
import { GOAL_CHARS, RESULT_CHARS } from '../../../shared/features/goals/schema.ts'
import { headOf } from '../../../shared/support/text.ts'
import { fromImageText } from '../../image/line-ends.ts'
import { amendCard } from '../../topics/card.ts'
import type { Recorder } from '../../topics/channel/recorder.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { SessionMemory } from '../../topics/session/memory.ts'
import { GoalRecord } from '../goals/index.ts'
import { writeMessages } from './messages.ts'
import type { Contents } from './read.ts'

/** Gives an unused topic what an earlier one held. It starts no agent. */
export async function fillTopic(
  topic: TopicContext,
  { id, agent, dir, session }: EarlierTopic,
  contents: Contents,
): Promise<void> {
  const { recorder } = topic
  await topic.agent.forget()
  const card = topic.card()
  const keepsSession = session !== undefined && agent === card.agent && dir === card.dir
  if (keepsSession) {
    const memory = new SessionMemory(recorder)
    memory.loadOrCreate(card)
    memory.resumeFrom(session)
  }
  writeMessages(recorder, contents.messages)
  if (contents.messages.length > 0 || contents.goal) {
    const fresh = keepsSession ? '' : ' Its session did not, so the agent remembers none of it.'
    postNotice(recorder, 'info', `This topic came from pharo-agentic-browser.${fresh}`)
    // A topic that has a conversation is idle, not new.
    amendCard(recorder, {}, 'turnStarted')
    bringGoal(recorder, contents)
    amendCard(recorder, {}, 'turnEnded')
  }
  amendCard(recorder, { adopted: id, session: keepsSession ? session : undefined })
  await recorder.commit()
}

/** An open goal is paused, so that moving over sets no agent to work. */
function bringGoal(recorder: Recorder, { goal: wording, result, status }: Contents): void {
  if (!wording) return
  const record = new GoalRecord(recorder)
  const goal = { id: newId(), text: fitted(wording, GOAL_CHARS) }
  // A result outlives its goal there, so only the status shows that this goal is achieved.
  const isAchieved = status === 'goalAchieved'
  if (isAchieved) record.achieve(goal, fitted(result ?? '', RESULT_CHARS))
  else record.replace({ ...goal, paused: true })
  if (result) writeMessages(recorder, [{ kind: 'system', text: `Last result there:\n${result}` }])
  if (!isAchieved) postNotice(recorder, 'info', 'The goal is paused. Resume it to go on.')
}

function fitted(imageText: string, length: number): string {
  const text = fromImageText(imageText)
  return text.length > length ? `${headOf(text, length - 1)}…` : text
}
