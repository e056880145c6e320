import * as z from 'zod/mini'
import { fromFeatures } from '../features/state.ts'
import { Attachment } from './attachment.ts'
import { Body, Content } from './content.ts'
import { Author, Count, Id } from './primitives.ts'
import { Usage } from './session.ts'

export const ToolStatus = z.enum(['pending', 'running', 'completed', 'failed', 'cancelled'])
export type ToolStatus = z.infer<typeof ToolStatus>

export const ApprovalOption = z.object({
  id: z.string(),
  label: z.string(),
  kind: z.enum(['allow_once', 'allow_always', 'reject_once', 'reject_always']),
})
export type ApprovalOption = z.infer<typeof ApprovalOption>

export const Approval = z.object({
  id: Id,
  /** Who asks. Only an agent's questions change the topic's status. */
  source: z.string(),
  title: z.string(),
  options: z.array(ApprovalOption),
  /** The row of its tool call shows the answer, so it needs no row of its own once it has one. */
  inRow: z.optional(z.boolean()),
  /** A form or a link, while it is open. `questionOf` reads it. */
  question: z.optional(z.unknown()),
  input: z.optional(Body),
  content: z.array(Content),
})
export type Approval = z.infer<typeof Approval>

export const FormValues = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]),
)
export type FormValues = z.infer<typeof FormValues>
export type FormValue = FormValues[string]

export const Verdict = z.object({
  reason: z.enum(['answered', 'timeout', 'cancelled', 'agentExited', 'restart']),
  option: z.optional(ApprovalOption),
  values: z.optional(FormValues),
  by: z.optional(Author),
})
export type Verdict = z.infer<typeof Verdict>

export const EndReason = z.enum(['done', 'cancelled', 'failed', 'refused', 'limit', 'interrupted'])
export type EndReason = z.infer<typeof EndReason>

/** `item` both names a transcript item and orders it; `at` is the runner's time. */
const position = { item: Count, at: z.number() }

export const Segment = z.object({
  ...position,
  kind: z.enum(['agent', 'thought']),
  offset: Count,
  text: z.string(),
  /** Set on the last segment of its item. */
  end: z.optional(z.boolean()),
})
export type Segment = z.infer<typeof Segment>

const Human = z.object({
  ...position,
  kind: z.literal('human'),
  /** The id of the command that brought the prompt, which also names its turn. */
  turn: Id,
  text: z.string(),
  attachments: z.optional(z.array(Attachment)),
  /** Absent where the runner wrote the prompt itself. */
  by: z.optional(Author),
})

const Tool = z.object({
  ...position,
  kind: z.literal('tool'),
  /** The item of a turn's end that does not close this call, which was waiting for an approval. */
  outlives: z.optional(z.number()),
  /** Set now and then, when no later item exists yet. No earlier row then holds a later item. */
  newest: z.optional(z.boolean()),
  title: z.string(),
  /** ACP's kind of tool: read, edit, execute and so on. */
  category: z.string(),
  status: ToolStatus,
  /** How its approval was answered, and by whom. */
  approval: z.optional(z.string()),
  /** The runner ran tests for this call, and the title gives their outcome. */
  ranTests: z.optional(z.boolean()),
  ...fromFeatures('toolFields'),
  input: z.optional(Body),
  content: z.array(Content),
})

const ApprovalEntry = z.object({
  ...position,
  kind: z.literal('approval'),
  approval: Approval,
  /** Absent while the approval is open. */
  verdict: z.optional(Verdict),
})

const System = z.object({
  ...position,
  kind: z.literal('system'),
  level: z.enum(['info', 'warning', 'error']),
  text: z.string(),
  /** A goal was achieved, and the text after its first line is the agent's result, in Markdown. */
  achieved: z.optional(z.boolean()),
})

const TurnEnd = z.object({
  ...position,
  kind: z.literal('turnEnd'),
  turn: Id,
  reason: EndReason,
  /** The cause and the remedy, where the turn did not end well. */
  detail: z.optional(z.string()),
  /** Absent for a turn that a crash ended, since nobody knows when that was. */
  tookMs: z.optional(z.number()),
  /** What the agent reported for this turn alone. */
  cost: Usage.shape.cost,
})

/** Except for segments, an entry holds the whole state of its item and replaces earlier ones. */
export const Entry = z.discriminatedUnion('kind', [
  Segment,
  Human,
  Tool,
  ApprovalEntry,
  System,
  TurnEnd,
  ...Object.values(fromFeatures('entryKinds')).map(({ schema }) => schema),
])
export type Entry = z.infer<typeof Entry>

/** What the live lane carries: text as it streams, and a tool call that has not finished. */
export const Delta = z.discriminatedUnion('kind', [Segment, Tool])
export type Delta = z.infer<typeof Delta>

export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>
