// Says how the code in an image differs from the code in a topic's files.
import { type Differing, type Mismatch, mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { Image } from '../../image/types.ts'
import type { Sync, TopicSync } from '../sync/index.ts'
import { differingKeys, Snapshot } from '../sync/index.ts'

/** A comparison waits its turn behind imports, which wait behind test runs. */
const PATIENCE_MS = 15_000

/** An image, and the files whose code it should hold. */
export interface TopicCode {
  readonly image: Image
  /** The topic's package patterns. If empty, all packages in its folder count. */
  readonly packages: readonly string[]
  folder(): Promise<Pick<Sync, 'srcDir' | 'status' | 'readFiles' | 'inTurn' | 'reclaim'>>
}

/** `reclaim` first puts back the topic's code where another topic's import has replaced it. */
type Look = 'status' | 'reclaim'

export async function topicCodeOf({ topic, binding, folder }: TopicSync): Promise<TopicCode> {
  return { image: await binding.use(), packages: topic.card().packages, folder }
}

/** Runs `work` while no topic with other versions of the same packages may import. */
export async function inTurn<T>(
  code: TopicCode,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  // A folder that cannot be read has no code to protect, and the comparison reports it.
  const sync = await code.folder().catch(() => undefined)
  return sync ? sync.inTurn(work, signal) : work()
}

/** The definitions on which image and files differ now. Rejects where that cannot be told. */
export function differencesNow(
  code: TopicCode,
  signal?: AbortSignal,
  look: Look = 'status',
): Promise<Differing[]> {
  const impatience = AbortSignal.timeout(PATIENCE_MS)
  const either = signal ? AbortSignal.any([signal, impatience]) : impatience
  return unlessAborted(compare(code, look), either).catch((error) => {
    if (error !== impatience.reason) throw error
    throw new Problem('failed', `Comparing them took over ${PATIENCE_MS / 1000} s.`)
  })
}

type Measured<T> = T & { stale: boolean; mismatch?: Mismatch }

/**
 * Runs an evaluation, and reports the differences from before it started. Changes that the
 * evaluation itself makes are not counted.
 */
export async function measureEvaluation<T>(
  code: TopicCode,
  evaluate: () => Promise<T>,
  signal?: AbortSignal,
  look: Look = 'status',
): Promise<Measured<T>> {
  const mismatch = await differencesNow(code, signal, look).then(mismatchOf, (error) =>
    mismatchOf([], messageOf(error)),
  )
  signal?.throwIfAborted()
  return { ...(await evaluate()), stale: mismatch !== undefined, mismatch }
}

/** An agent's evaluation takes its turn with a shared image, as its tests do. A person's does not. */
export function evaluateInTurn<T>(
  code: TopicCode,
  evaluate: () => Promise<T>,
  signal?: AbortSignal,
): Promise<Measured<T>> {
  return inTurn(code, () => measureEvaluation(code, evaluate, signal, 'reclaim'), signal)
}

/** Both sides at one moment of a test run. */
export interface Comparison {
  readonly differences: readonly Differing[]
  readonly files?: ReadonlyMap<string, Snapshot>
  readonly unknown?: string
}

/** Files are read first at the start of a run and last at its end, so that no edit is missed. */
export async function compareFor(moment: 'start' | 'end', code: TopicCode): Promise<Comparison> {
  const readFiles = async (): Promise<Map<string, Snapshot>> => {
    const sync = await code.folder()
    return sync.readFiles(await scopeOf(code, sync.srcDir))
  }
  try {
    const early = moment === 'start' ? await readFiles() : undefined
    const differences = await compare(code, moment === 'start' ? 'reclaim' : 'status')
    return { differences, files: early ?? (await readFiles()) }
  } catch (error) {
    return { differences: [], unknown: messageOf(error) }
  }
}

/** An edit that is imported during a run leaves both sides alike, yet the run never saw it. */
export function editedBetween(
  { files: before }: Comparison,
  { files: after }: Comparison,
): Differing[] {
  if (!before || !after) return []
  const none = new Snapshot()
  return [...new Set([...before.keys(), ...after.keys()])]
    .flatMap((name) => differingKeys(before.get(name) ?? none, after.get(name) ?? none))
    .map((name) => ({ name, cause: 'edited' }))
}

async function compare(code: TopicCode, look: Look): Promise<Differing[]> {
  const sync = await code.folder()
  const { paused, differences } = await sync[look](await scopeOf(code, sync.srcDir))
  if (paused) throw new Problem('conflict', `Sync is paused. ${paused}`)
  return differences.map(({ name, side }) => ({ name, cause: side === 'lost' ? 'files' : side }))
}

/** Code may call any package of the folder that the image has, whichever ones the topic names. */
export async function scopeOf({ image, packages }: TopicCode, srcDir: string): Promise<string[]> {
  if (packages.length === 0) return []
  const loaded = new Set(await image.packages())
  return [...packages, ...packagesIn(srcDir).filter((name) => loaded.has(name))]
}
