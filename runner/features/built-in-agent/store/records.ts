// The lines of a session's file: a header, then entries and choices in the order they were made.
import * as z from 'zod/mini'
import type { SessionEntry } from '../core/history.ts'

export const SESSION_VERSION = 1

export const SessionHeader = z.object({ version: z.int() })

const SessionChoices = z.object({
  mode: z.enum(['ask', 'auto']),
  model: z.optional(z.string()),
  effort: z.optional(z.string()),
  /** One of the user's named agents. */
  agent: z.optional(z.string()),
})
export type SessionChoices = z.infer<typeof SessionChoices>

export type SessionLine =
  SessionEntry | { readonly type: 'choices'; readonly choices: SessionChoices }

const Json = z.record(z.string(), z.unknown())
const Use = z.optional(z.object({ input: z.number(), output: z.number() }))
const Reply = z.object({
  text: z.string(),
  calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })),
  native: z.optional(z.object({ provider: z.string(), data: z.unknown() })),
})

export const SessionLine: z.ZodMiniType<SessionLine> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('choices'), choices: SessionChoices }),
  z.object({
    type: z.literal('setup'),
    model: z.string(),
    instructions: z.string(),
    tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: Json })),
    isTextOnly: z.optional(z.boolean()),
  }),
  z.object({
    type: z.literal('request'),
    text: z.string(),
    pictures: z.optional(z.array(z.object({ mimeType: z.string(), base64: z.string() }))),
    isCommand: z.optional(z.boolean()),
    turn: z.optional(z.string()),
  }),
  z.object({ type: z.literal('reply'), reply: Reply, use: Use }),
  z.object({ type: z.literal('started'), call: z.string() }),
  z.object({
    type: z.literal('result'),
    call: z.string(),
    state: z.enum(['completed', 'failed', 'cancelled']),
    output: z.string(),
    isTruncated: z.optional(z.boolean()),
    details: z.optional(Json),
  }),
  z.object({ type: z.literal('summary'), text: z.string(), until: z.int(), use: Use }),
  z.object({
    type: z.literal('end'),
    ending: z.enum(['done', 'cancelled', 'refused', 'limit', 'failed', 'interrupted']),
    error: z.optional(z.string()),
  }),
])
