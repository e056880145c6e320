import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Ask } from '../../image/ask.ts'

const READER = 'PharoRelayEarlierTopics'
/** A long history is many megabytes, which the image walks below the priority of its UI. */
const CONTENTS_MS = 180_000

const Summary = z.object({
  id: z.string(),
  title: z.string(),
  dir: z.string(),
  command: z.array(z.string()),
  patterns: z.array(z.string()),
  /** The image's packages that the patterns match there. */
  matching: z.array(z.string()),
  session: z.nullish(z.string()),
  status: z.string(),
  isConnected: z.boolean(),
})
export type Summary = z.infer<typeof Summary>

const Message = z.object({
  /** `thought`, `approval`, or else the sender: `human`, `ai` or `system`. */
  kind: z.string(),
  text: z.string(),
  /** Since 1970. */
  seconds: z.nullish(z.number()),
  /** The option with which an approval was answered. */
  answer: z.nullish(z.string()),
})
export type Message = z.infer<typeof Message>

const Contents = z.extend(Summary, {
  goal: z.nullish(z.string()),
  result: z.nullish(z.string()),
  messages: z.array(Message),
})
export type Contents = z.infer<typeof Contents>

/** Empty where the image lacks pharo-agentic-browser. */
export function readTopics(ask: Ask): Promise<Summary[]> {
  return ask(READER, { op: 'earlierTopics' }, z.array(Summary))
}

export async function readTopic(ask: Ask, topicId: string): Promise<Contents> {
  const request = { op: 'earlierTopic', topicId, timeoutMs: CONTENTS_MS }
  const contents = await ask(READER, request, z.nullable(Contents))
  if (contents) return contents
  throw new Problem('notFound', 'pharo-agentic-browser no longer has this topic in the image.')
}

/** The status alone does not tell: a topic that was saved during a turn stays `working`. */
export function isAtWork({ status, isConnected }: Summary): boolean {
  return isConnected && (status === 'working' || status === 'waitingForHuman')
}
