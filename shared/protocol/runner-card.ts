import * as z from 'zod/mini'
import { ImageInfo, ImageStatus } from './image.ts'

export const AgentInfo = z.object({
  name: z.string(),
  label: z.string(),
  installed: z.boolean(),
  /** How to install it, where we know. */
  install: z.optional(z.string()),
  /** How to get it, in sentences, where no command installs it. */
  download: z.optional(z.string()),
  /** What to know before choosing it. It completes a sentence that starts with the label. */
  caution: z.optional(z.string()),
})
export type AgentInfo = z.infer<typeof AgentInfo>

/** What a runner tells devices about itself. */
export const RunnerCard = z.object({
  name: z.string(),
  root: z.string(),
  agents: z.array(AgentInfo),
  /** The size in bytes at which attached text is cut. */
  maxAttachmentSize: z.optional(z.number()),
  /** The names of the commands that a goal may have as its check. */
  goalChecks: z.optional(z.array(z.string())),
  /** By topic, what keeps the runner from serving it: a full disk, or a damaged journal. */
  troubles: z.optional(z.record(z.string(), z.string())),
  /** The image `default`. */
  image: z.optional(ImageStatus),
  /** Leaves out topics' own images while they are stopped. Absent from a runner of 0.1.0. */
  images: z.optional(z.array(ImageInfo)),
  /** The mention last picked with "Ask agent" in the System Browser. */
  asked: z.optional(z.object({ id: z.string(), mention: z.string() })),
})
export type RunnerCard = z.infer<typeof RunnerCard>
