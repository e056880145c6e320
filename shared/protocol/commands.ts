import * as z from 'zod/mini'
import { fromFeatures } from '../features/state.ts'
import { Attachment } from './attachment.ts'
import { FormValues } from './entries.ts'
import { LIMITS } from './limits.ts'
import { Author, Id, Title } from './primitives.ts'
import { Problem, ProblemData } from './problem.ts'
import type { Lane } from './topic-frames.ts'

export const TopicDraft = z.object({
  /** Set for a hidden topic: see kinds.ts. */
  kind: z.optional(z.string()),
  title: Title,
  /** Nobody chose the title, so the runner may replace it with a better one. */
  autoTitle: z.optional(z.boolean()),
  /** A name that the runner knows, never a command line. */
  agent: z.string(),
  dir: z.optional(z.string()),
  packages: z.array(z.string()),
  settings: z.optional(z.record(z.string(), z.unknown())),
  /** Works in a new git worktree of `dir`, instead of in `dir` itself. */
  worktree: z.optional(z.boolean()),
  /** The branch that the worktree starts from, and the name of its own. */
  base: z.optional(z.string()),
  branch: z.optional(z.string()),
  /** The name of one of the runner's images, never a path or a URL. By default, `default`. */
  image: z.optional(z.string()),
  /** Works in a copy of that image. If it is left out, the runner decides. */
  ownImage: z.optional(z.boolean()),
})
export type TopicDraft = z.infer<typeof TopicDraft>

export const Action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('create'), draft: TopicDraft }),
  z.object({
    type: z.literal('prompt'),
    text: z.string().check(z.minLength(1)),
    attachments: z.optional(z.array(Attachment)),
    ...fromFeatures('promptFields'),
  }),
  z.object({
    type: z.literal('answer'),
    approval: Id,
    option: z.string(),
    values: z.optional(FormValues),
  }),
  z.object({ type: z.literal('cancel'), turn: Id }),
  /** One of `CONTROLS`. The runner checks the parameters, since a newer device may know more. */
  z.object({ type: z.literal('control'), name: z.string(), params: z.unknown() }),
])
export type Action = z.infer<typeof Action>
export type ActionOf<Type extends Action['type']> = Extract<Action, { type: Type }>

/** What is inside a command's seal. */
export const Command = z.object({ runner: Id, by: Author, action: Action })
export type Command = z.infer<typeof Command>

export function laneOf(action: Action): Lane {
  return action.type === 'prompt' ? 'prompt' : 'control'
}

/** A command's result or failure, as the runner reports it. */
export const Outcome = z.object({
  problem: z.optional(ProblemData),
  value: z.optional(z.unknown()),
})
export type Outcome = z.infer<typeof Outcome>

export function promptTooLarge(): Problem {
  const limit = `${LIMITS.commandBytes / 1024} kB`
  return new Problem('tooLarge', `A prompt can be at most ${limit}. Put the rest in a file.`)
}
