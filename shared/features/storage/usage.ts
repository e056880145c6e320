import * as z from 'zod/mini'
import type { Membership } from '../../client/device/membership.ts'
import type { TopicInfo } from '../../client/workspace/workspace-view.ts'
import type { TopicSize } from '../../protocol/offload.ts'
import { Problem } from '../../protocol/problem.ts'
import { StorageUse, TopicSizes } from './schema.ts'

/** Anything that belongs to a workspace, such as a `RelayClient`. */
interface Member {
  readonly membership: Membership
}

const WARNING_SHARE = 0.8
/** Cloudflare counts in powers of ten. */
const UNITS = { TB: 1e12, GB: 1e9, MB: 1e6, kB: 1e3 }

export const OFFLOAD_REMEDY = 'Run `pharo-relay storage offload` to free its old archived topics.'

/** How much the relay stores, and its limit. */
export async function storageUse({ membership: { api } }: Member): Promise<StorageUse> {
  // Each call measures some of the topics that have not changed since 0.1.0.
  for (let before = Infinity; ; ) {
    const use = await api.call('GET', '/storage', StorageUse)
    if (use.unmeasured === 0 || use.unmeasured >= before) return use
    before = use.unmeasured
  }
}

/** By topic, as of its last turn. Call `storageUse` first, which measures those that lack a size. */
export function topicSizes({ membership: { api } }: Member): Promise<TopicSizes> {
  return api.call('GET', '/storage/topics', TopicSizes)
}

/** Sets the limit in bytes for every device, or removes it with null. */
export async function setStorageLimit({ membership }: Member, limit: number | null): Promise<void> {
  await membership.api.call('PUT', '/storage/limit', z.unknown(), { limit })
}

export function isNearlyFull({ bytes, limit }: StorageUse): boolean {
  return limit !== null && bytes >= limit * WARNING_SHARE
}

export function describeUse({ bytes, limit, unmeasured }: StorageUse): string {
  const used = `The relay stores ${unmeasured > 0 ? 'at least ' : ''}${formatBytes(bytes)}`
  if (limit === null) return `${used}, and has no limit.`
  return `${used}, ${Math.floor((100 * bytes) / limit)}% of its ${formatBytes(limit)}.`
}

export function largestFirst(
  topics: readonly TopicInfo[],
  sizes: TopicSizes,
): (TopicInfo & TopicSize)[] {
  const sized = topics.flatMap((topic) => {
    const size = sizes[topic.id]
    return size ? [{ ...topic, ...size }] : []
  })
  return sized.sort((a, b) => b.bytes - a.bytes)
}

export function marksOf(topic: TopicInfo & TopicSize): string[] {
  return (['archived', 'offloaded'] as const).filter((mark) => topic[mark])
}

export function formatBytes(bytes: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => bytes >= size) ?? ['B', 1]
  return `${Number((bytes / size).toPrecision(3))} ${unit}`
}

/** Reads a limit as people type it: `20 GB`, `500mb` or `none`. */
export function parseLimit(text: string): number | null {
  const typed = text.trim().toUpperCase()
  if (typed === 'NONE') return null
  const [, amount, name] = /^(\d+(?:\.\d+)?)\s*(\w+)$/.exec(typed) ?? []
  const size = Object.entries(UNITS).find(([unit]) => unit.toUpperCase() === name)?.[1] ?? 0
  const bytes = Math.round(Number(amount) * size)
  if (Number.isSafeInteger(bytes) && bytes > 0) return bytes
  throw new Problem('invalid', 'Give a size with its unit, such as 20 GB or 500 MB, or none.')
}
