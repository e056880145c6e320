import * as z from 'zod/mini'
import { ABSENT, type Side, type Version } from './snapshot.ts'

const VersionRecord = z.object({
  key: z.string(),
  /** The last version that both sides had. */
  agreed: z.string(),
  /** Versions that were replaced on purpose, and that an old save of the image may still hold. */
  past: z.array(z.string()),
  /** The image's version at the last look. */
  seen: z.string(),
  /** The image's version may be a relapse, not an edit. */
  doubted: z.boolean(),
})
export type VersionRecord = Readonly<z.infer<typeof VersionRecord>>

export const AgreementData = z.object({
  launch: z.optional(z.string()),
  branch: z.optional(z.string()),
  lineages: z.array(VersionRecord),
})
export type AgreementData = z.infer<typeof AgreementData>

/** An older version than these comes back as a conflict, which loses nothing. */
const PAST_VERSIONS = 30

/** One look at a package's two sides. */
export interface Observation {
  /** Undefined where the image cannot tell its launch. */
  readonly launch: string | undefined
  /** Stands for the two sides' contents, where they alone decide what `versionOf` gives. */
  readonly sides?: object | undefined
  /** Whether each side lacks the whole package, other than by having renamed it. */
  readonly missing: Record<Side, boolean>
  readonly keysInImage: Iterable<string>
  versionOf(side: Side, key: string): Version
}

/** For some sides, the stored records that they were found to leave as they are. */
const observed = new WeakMap<object, AgreementData>()

/** What one package's two sides last agreed on. */
export class Agreement {
  /** The git branch on which the image last had all that the files had. */
  branch: string | undefined
  #launch: string | undefined
  readonly #stored: AgreementData | undefined
  #opened: Map<string, VersionRecord> | undefined

  constructor(stored?: AgreementData) {
    this.#stored = stored
    this.#launch = stored?.launch
    this.branch = stored?.branch
  }

  /** Built when it is needed, which for an unchanged package is never. */
  get #records(): Map<string, VersionRecord> {
    this.#opened ??= new Map(this.#stored?.lineages.map((record) => [record.key, record]))
    return this.#opened
  }

  /** Since it was read. */
  get hasChanged(): boolean {
    return !this.#stored || !this.isSameAs(this.#stored)
  }

  of(key: string): VersionRecord | undefined {
    return this.#records.get(key)
  }

  /** Whether both sides had the definition when they last agreed on it. */
  had(key: string): boolean {
    return (this.of(key)?.agreed ?? ABSENT) !== ABSENT
  }

  observe(observation: Observation): void {
    const { sides, launch } = observation
    const isRepeat = sides && observed.get(sides) === this.#stored && launch === this.#launch
    if (isRepeat && !this.hasChanged) return
    this.#update(observation)
    if (sides && this.#stored && !this.hasChanged) observed.set(sides, this.#stored)
  }

  #update({ launch, missing, keysInImage, versionOf }: Observation): void {
    // A folder that has gone, like a package that has gone, is never an order to empty the other.
    if (missing.files) this.#records.clear()
    const interrupted = launch !== this.#launch || missing.image
    const known = this.#records.size > 0
    const keys = new Set(this.#records.keys())
    for (const key of keysInImage) keys.add(key)
    // What only the files have has no record to start.
    for (const key of keys) {
      const version = versionOf('image', key)
      const record = this.#records.get(key)
      if (version === versionOf('files', key)) {
        this.settle(key, version, record?.agreed ?? (known ? ABSENT : version))
      } else if (record) {
        const relapsed = launch === undefined && record.past.includes(version)
        const suspect = record.doubted || (version !== record.seen && (interrupted || relapsed))
        const doubted = suspect && version !== record.agreed
        if (version === record.seen && doubted === record.doubted) continue
        this.#records.set(key, { ...record, seen: version, doubted })
      }
    }
    this.#launch = launch
  }

  /** Both sides now have `version`, which took the place of `replaced`. */
  settle(key: string, version: Version, replaced: Version): void {
    const old = this.#records.get(key)
    const stands = old?.agreed === version && old.seen === version && !old.doubted
    if (stands && replaced === version) return
    const all = new Set(old ? [...old.past, old.agreed, replaced] : [replaced])
    all.delete(version)
    const past = [...all].slice(-PAST_VERSIONS)
    this.#records.set(key, { key, agreed: version, past, seen: version, doubted: false })
  }

  /** Continues what another package agreed on, for a definition that has moved here. */
  adopt(record: VersionRecord): void {
    this.#records.set(record.key, record)
  }

  forget(key: string): void {
    this.#records.delete(key)
  }

  /** A record is replaced only when it changes, so a look at their identities is enough. */
  isSameAs(data: AgreementData): boolean {
    if (data.launch !== this.#launch || data.branch !== this.branch) return false
    if (data === this.#stored && !this.#opened) return true
    return (
      data.lineages.length === this.#records.size &&
      data.lineages.every((record) => this.#records.get(record.key) === record)
    )
  }

  toJSON(): AgreementData {
    return { launch: this.#launch, branch: this.branch, lineages: [...this.#records.values()] }
  }
}
