import * as z from 'zod/mini'
import { GoalCheck } from '../../../../shared/features/goals/schema.ts'
import { type Key, KINDS } from './keys.ts'

const DESCRIPTIONS: Record<Key, string> = {
  name: 'The heading of its result in a para, and its name in the tree.',
  steps: 'Run one after another, in a directory of their own unless dir is set.',
  seq: 'Run one after another. Each gets the result of the one before.',
  para: 'Run at once. Each gets the same input, and their results are joined under their titles.',
  file: 'Another orchestration file, relative to this one. Keys beside it win over its own.',
  title: "The topic's title.",
  prompt: 'What the agent is sent. By default the title.',
  goal: 'The agent is prompted again until it reports this as met.',
  check: 'What must pass before the goal counts as met.',
  agent: 'One of those that `pharo-relay agents` lists. Inherited.',
  model: 'One of the models that the agent offers. Inherited.',
  mode: 'One of the modes that the agent offers, such as plan. Inherited.',
  dir: 'The working directory, relative to this file. Inherited.',
  packages: 'The packages to keep in sync with the image. Inherited.',
  timeoutSeconds: 'The limit for each attempt at each topic. Inherited.',
  approvals: 'allow (the default) grants every request; ask sends them to you. Inherited.',
  retries: 'Further attempts at a topic that fails. Inherited.',
  concurrency: 'The most that work at once.',
  worktree: 'Gives each item a git worktree of its own.',
}

/** The JSON Schema of an orchestration file, for editors. The reader also takes quoted numbers. */
export function planFileSchema(): z.core.JSONSchema.BaseSchema {
  const metadata = z.registry<{ id?: string; title?: string; description?: string }>()
  const step: z.ZodMiniType = z.lazy(() => z.union(kinds))
  const list = (): z.ZodMiniType => z.array(step).check(z.minLength(1))
  const inFiles: Partial<Record<Key, z.ZodMiniType>> = {
    steps: list(),
    seq: list(),
    para: list(),
    check: z.optional(z.strictObject(GoalCheck.shape)),
  }

  function shapeOf({ shape }: z.ZodMiniObject): z.core.$ZodShape {
    const fields = (Object.entries(shape) as [Key, z.ZodMiniType][]).map(([key, schema]) => {
      const field = z.clone(inFiles[key] ?? schema, (inFiles[key] ?? schema).def)
      metadata.add(field, { description: DESCRIPTIONS[key] })
      return [key, field]
    })
    return Object.fromEntries(fields)
  }

  const kinds = Object.values(KINDS).map((kind) => z.strictObject(shapeOf(kind)))
  const file = z.strictObject({ $schema: z.optional(z.string()), ...shapeOf(KINDS.steps) })
  metadata.add(step, { id: 'step' }).add(file, { title: 'A pharo-relay orchestration' })
  return z.toJSONSchema(file, { target: 'draft-7', metadata })
}
