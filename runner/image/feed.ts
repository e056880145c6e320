import { signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { Serial } from '../../shared/support/serial.ts'
import { parseJson } from '../../shared/support/text.ts'
import { expression, INSTALLED } from './expression.ts'
import { SmalltalkError } from './failures.ts'
import type { Interop } from './interop.ts'
import { OUR_PREFIX } from './package-files.ts'
import type { Authors, ImageChange, OpenedDebugger } from './types.ts'

const WAIT_MS = 20_000

const Author = z.enum(['human', 'relay', 'client'])
const News = z.object({
  latest: z.number(),
  changes: z.array(z.object({ package: z.string(), by: Author })),
  asked: z.nullable(z.object({ mention: z.string(), number: z.number() })),
  opened: z.nullish(z.object({ window: z.string(), reason: z.string() })),
})
const AuthorNews = z.object({
  latest: z.number(),
  /** The definitions that each author changed last, by the author's tag. */
  keys: z.record(z.string(), z.array(z.string())),
})

/** What the image records as the author of a request's changes. */
export function authorTag(author: ChangeAuthor): string {
  return author.kind === 'human' ? 'human' : JSON.stringify(author)
}

function authorOfTag(tag: string): ChangeAuthor {
  if (tag === 'human' || tag === 'client') return { kind: tag }
  return ChangeAuthor.safeParse(parseJson(tag)).data ?? { kind: 'unknown' }
}

/** Follows the change feed of our package by long polling. */
export class ChangeFeed {
  readonly asked = signal<{ id: string; mention: string } | undefined>(undefined)
  readonly openedDebugger = signal<OpenedDebugger | undefined>(undefined)
  readonly #interop: Interop
  readonly #notify: (change: ImageChange) => void
  /** Identifies the current subscription, so that a late answer to an older one is dropped. */
  #following: symbol | undefined
  readonly #readingAuthors = new Serial()
  #known: { following: symbol; latest: number; authors: Authors } | undefined

  constructor(interop: Interop, notify: (change: ImageChange) => void) {
    this.#interop = interop
    this.#notify = notify
  }

  get isLive(): boolean {
    return this.#following !== undefined
  }

  /**
   * Resolves once changes are being recorded. `onLost` hears of a later failure. From then on the
   * image refuses web pages, and host names other than loopback's and the one that we reach it by.
   */
  async start(launch: string, onLost: () => void): Promise<void> {
    const { url } = this.#interop
    const since = await this.#ask({ op: 'start', host: url && new URL(url).hostname }, z.number())
    const following = Symbol()
    this.#following = following
    this.#follow(following, launch, since).catch(() => {
      if (this.#following !== following) return
      this.stop()
      onLost()
    })
  }

  stop(): void {
    this.#following = undefined
  }

  /** Fetches only what has changed since the last call. A map that it has returned never changes. */
  authors(): Promise<Authors> {
    return this.#readingAuthors.run(async () => {
      const following = this.#following
      if (!following) return new Map()
      const known = this.#known?.following === following ? this.#known : undefined
      const since = known?.latest ?? 0
      const news = await this.#ask({ op: 'authors', since }, AuthorNews).catch((error) => {
        // The package or `/eval` has gone since the last poll. The sync continues without authors.
        if (!(error instanceof SmalltalkError)) throw error
      })
      if (!news) return new Map()
      const { latest, keys } = news
      if (known && latest === since) return known.authors
      const authors = new Map(known?.authors)
      for (const [tag, changed] of Object.entries(keys)) {
        const author = authorOfTag(tag)
        for (const key of changed) authors.set(key, author)
      }
      this.#known = { following, latest, authors }
      return authors
    })
  }

  /** Tells the image that changes to this package during `work` are ours, not another client's. */
  async asOwnChange(packageName: string, work: () => Promise<void>): Promise<void> {
    if (!this.isLive) return work()
    // Authorship is only a hint, so a failure here must not fail the import.
    const markAsOurs = (packages: string[]): Promise<unknown> =>
      this.#ask({ op: 'claim', packages }, z.unknown()).catch(() => {})
    await markAsOurs([packageName])
    await work().finally(() => markAsOurs([]))
  }

  async #follow(following: symbol, launch: string, start: number): Promise<void> {
    for (let since = start; ; ) {
      const news = await this.#ask({ op: 'news', since, waitMs: WAIT_MS }, News)
      if (this.#following !== following) return
      since = news.latest
      const changes = news.changes.filter((change) => !change.package.startsWith(OUR_PREFIX))
      for (const by of new Set(changes.map((change) => change.by))) {
        const packages = changes.filter((each) => each.by === by).map((each) => each.package)
        this.#notify({ packages, by })
      }
      const { asked, opened } = news
      if (opened) this.openedDebugger.value = opened
      if (asked) this.asked.value = { id: `${launch}:${asked.number}`, mention: asked.mention }
    }
  }

  #ask<T>(request: object, result: z.ZodMiniType<T>): Promise<T> {
    const body = { code: expression(INSTALLED, request) }
    return this.#interop.call({ route: '/eval', body, result, urgent: true })
  }
}
