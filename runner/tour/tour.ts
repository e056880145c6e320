import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk'
import { ALLOWED, DENIED, EDIT, NEXT_STEPS, PLAN, THOUGHT, WELCOME } from './lines.ts'

const WORD_MS = 12

export interface Audience {
  /** Aborts when the turn is cancelled. */
  readonly signal: AbortSignal
  show(update: SessionUpdate): Promise<void>
  /** Resolves with the chosen option's id, if any. */
  ask(question: Omit<RequestPermissionRequest, 'sessionId'>): Promise<string | undefined>
}

export async function giveTour(audience: Audience): Promise<void> {
  await stream(audience, 'agent_thought_chunk', THOUGHT)
  await showPlan(audience, 0)
  await stream(audience, 'agent_message_chunk', WELCOME)
  await showPlan(audience, 1)
  const allowed = await proposeEdit(audience)
  await showPlan(audience, 2)
  await stream(audience, 'agent_message_chunk', (allowed ? ALLOWED : DENIED) + NEXT_STEPS)
  await showPlan(audience, PLAN.length)
}

async function stream(
  { show, signal }: Audience,
  sessionUpdate: 'agent_message_chunk' | 'agent_thought_chunk',
  text: string,
): Promise<void> {
  for (const word of text.split(/(?<= )/)) {
    await show({ sessionUpdate, content: { type: 'text', text: word } })
    await sleep(WORD_MS, undefined, { signal })
  }
}

function showPlan({ show }: Audience, current: number): Promise<void> {
  return show({
    sessionUpdate: 'plan',
    entries: PLAN.map((content, step) => ({
      content,
      priority: 'medium',
      status: step < current ? 'completed' : step === current ? 'in_progress' : 'pending',
    })),
  })
}

async function proposeEdit({ show, ask, signal }: Audience): Promise<boolean> {
  const toolCallId = randomUUID()
  const { title, ...diff } = EDIT
  const answer = await ask({
    toolCall: { toolCallId, title, kind: 'edit', content: [{ type: 'diff', ...diff }] },
    options: [
      { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
      { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
    ],
  })
  signal.throwIfAborted()
  if (answer !== 'allow') return false
  await show({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' })
  return true
}
