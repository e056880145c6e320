import type { MergeSide } from '../../../shared/features/merge/schema.ts'

/** One thing as it was where the branches parted, and as each has it now. */
export type Versions<T> = Readonly<Record<MergeSide | 'ancestor', T>>

/** Says which side of a conflict to keep. A text is undefined where that version has none. */
export type Decide = (
  definition: string | undefined,
  texts: Versions<string | Buffer | undefined>,
) => MergeSide

export function mapVersions<T, U>(
  { ancestor, topic, base }: Versions<T>,
  convert: (version: T) => U,
): Versions<U> {
  return { ancestor: convert(ancestor), topic: convert(topic), base: convert(base) }
}

/** The side that has every change. Undefined if each changed the value in its own way. */
export function settle<T>({ ancestor, topic, base }: Versions<T>): MergeSide | undefined {
  if (base === ancestor || base === topic) return 'topic'
  return topic === ancestor ? 'base' : undefined
}

/** The keys that any version has, each once. */
export function allKeys<K>({ ancestor, topic, base }: Versions<ReadonlyMap<K, unknown>>): Set<K> {
  return new Set([...topic.keys(), ...base.keys(), ...ancestor.keys()])
}
