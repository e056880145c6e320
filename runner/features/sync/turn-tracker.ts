import { Serial } from '../../../shared/support/serial.ts'
import type { Bell } from '../../image/types.ts'
import { differingKeys, type Side, Snapshot } from './snapshot.ts'
import { readImage } from './survey.ts'
import type { Sync } from './sync.ts'
import { boundSync, type TopicSync } from './topic-sync.ts'
import { unlessSlow } from './unless-slow.ts'

export interface TurnSpan {
  readonly before: Snapshot
  readonly after: Snapshot
}

/** What a turn did to one package. A side that could not be read both times is missing. */
export interface PackageChanges extends Partial<Record<Side, TurnSpan>> {
  readonly name: string
  readonly keys: string[]
  /** Those of `keys` that the human edited in the image meanwhile. */
  readonly spared: string[]
}

type Packages = ReadonlyMap<string, Snapshot>
type Sides = Partial<Record<Side, Packages>>

const NOTHING = new Snapshot()

/** Finds what one turn changes, leaving out what the human does in the image meanwhile. */
export class TurnTracker {
  readonly #parts: TopicSync
  readonly #sync: Sync
  readonly #patterns: readonly string[]
  readonly #hearing = new Serial()
  readonly #humans = new Set<string>()
  #launch: string | undefined
  #before: Sides = {}
  #latest = new Map<string, Snapshot>()
  #unsubscribe: (() => void) | undefined

  constructor(parts: TopicSync, sync: Sync) {
    this.#parts = parts
    this.#sync = sync
    this.#patterns = parts.topic.card().packages
  }

  get srcDir(): string {
    return this.#sync.srcDir
  }

  async start(): Promise<void> {
    this.#before = await this.#read()
    if (!this.#before.image) return
    this.#latest = new Map(this.#before.image)
    this.#unsubscribe = this.#parts.binding.image.onBell((bell) => {
      this.#hearing.run(() => this.#attribute(bell)).catch(() => {})
    })
  }

  stop(): void {
    this.#unsubscribe?.()
  }

  async finish(): Promise<PackageChanges[]> {
    const heard = this.#hearing.run(() => {})
    const [after] = await Promise.all([this.#read(), unlessSlow(this.#parts.topic.clock, heard)])
    this.stop()
    const before = this.#before
    const all = [before.files, after.files, before.image, after.image]
    const names = new Set(all.flatMap((packages) => [...(packages?.keys() ?? [])]))
    return [...names].flatMap((name) => {
      const files = spanOf(name, before.files, after.files)
      // A package that came into the topic with its new folder may have been in the image all along.
      const unseen = this.#patterns.length === 0 && !before.image?.has(name)
      const image = unseen ? undefined : spanOf(name, before.image, after.image)
      const byHuman = (key: string): boolean => this.#humans.has(`${name} ${key}`)
      const exported = (key: string): boolean =>
        byHuman(key) && files?.after.versionOf(key) === image?.after.versionOf(key)
      const inFiles = changedIn(files).filter((key) => !exported(key))
      const inImage = changedIn(image).filter((key) => !byHuman(key))
      const keys = [...new Set([...inFiles, ...inImage])].sort()
      return keys.length > 0 ? [{ name, keys, spared: keys.filter(byHuman), files, image }] : []
    })
  }

  async #read(): Promise<Sides> {
    const { topic, binding } = this.#parts
    const look = async (): Promise<Packages> => {
      await boundSync(this.#parts)
      const pairs = await this.#sync.look(this.#patterns)
      return new Map(pairs.map(({ name, image }) => [name, image]))
    }
    const launch = binding.image.status.peek().launch
    const [files, image] = await Promise.all([
      this.#sync.readFiles(this.#patterns).catch(() => undefined),
      binding.find() && unlessSlow(topic.clock, look()),
    ])
    this.#launch ??= launch
    // What a restart takes away is not the turn's doing.
    const sameLaunch = this.#launch === binding.image.status.peek().launch
    return { files, image: sameLaunch ? image : undefined }
  }

  async #attribute({ packages = [], by }: Bell): Promise<void> {
    for (const name of packages) {
      const before = this.#latest.get(name)
      if (!before) continue
      const now = await readImage(this.#parts.binding.image, name)
      this.#latest.set(name, now)
      if (by !== 'human') continue
      for (const key of differingKeys(before, now)) this.#humans.add(`${name} ${key}`)
    }
  }
}

function spanOf(name: string, before?: Packages, after?: Packages): TurnSpan | undefined {
  if (!before || !after) return undefined
  return { before: before.get(name) ?? NOTHING, after: after.get(name) ?? NOTHING }
}

function changedIn(span: TurnSpan | undefined): string[] {
  return span ? differingKeys(span.before, span.after) : []
}
