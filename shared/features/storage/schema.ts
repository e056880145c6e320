import * as z from 'zod/mini'
import { TopicSize } from '../../protocol/offload.ts'
import { Count, Id } from '../../protocol/primitives.ts'

/** What Cloudflare's free plan allows an account. */
export const FREE_PLAN_BYTES = 5e9

/** The size at 80% of which users are warned. Null means none. The relay does not enforce it. */
export const StorageLimit = z.object({ limit: z.nullable(z.int().check(z.positive())) })
export type StorageLimit = z.infer<typeof StorageLimit>

export const StorageUse = z.extend(StorageLimit, {
  bytes: Count,
  /** How many topics `bytes` leaves out, because they could not be measured yet. */
  unmeasured: Count,
  /** The relay runs on a user's machine, where its files never shrink by offloading. */
  local: z.boolean(),
})
export type StorageUse = z.infer<typeof StorageUse>

export const TopicSizes = z.record(Id, TopicSize)
export type TopicSizes = z.infer<typeof TopicSizes>
