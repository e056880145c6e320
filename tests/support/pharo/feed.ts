// Acts as PharoRelayFeed is written to.
import { setTimeout as pause } from 'node:timers/promises'
import { deferred } from '../../../shared/support/deferred.ts'
import type { Pharo } from './index.ts'
import type { Change } from './memory.ts'

export class Feed {
  /** Saved with the image, so it holds plain data only. */
  state = {
    subscribed: false,
    latest: 0,
    claimed: [] as string[],
    /** The names that PharoRelayAccess allows. Undefined until it protects the server. */
    hosts: undefined as string[] | undefined,
    changes: new Map<string, { package: string; by: string; number: number }>(),
    authors: new Map<string, { by: string; number: number }>(),
    asked: undefined as { mention: string; number: number } | undefined,
    opened: undefined as { window: string; reason: string; number: number } | undefined,
  }
  #news = deferred<void>()

  /** Hears of every change that Pharo would announce. */
  announce({ package: name, key, members = [], by }: Change) {
    const { state } = this
    if (!state.subscribed) return
    const author = by === 'client' && state.claimed.includes(name) ? 'relay' : by
    const kind = ['human', 'client'].includes(author) ? author : 'relay'
    const number = ++state.latest
    for (const each of key ? [key, ...members] : members)
      state.authors.set(each, { by: author, number })
    state.changes.set(`${kind} ${name}`, { package: name, by: kind, number })
    this.#wake()
  }

  ask(mention: string) {
    this.state.asked = { mention, number: ++this.state.latest }
    this.#wake()
  }

  noteDebugger(window: string, reason: string) {
    this.state.opened = { window, reason, number: ++this.state.latest }
    this.#wake()
  }

  nextNews(waitMs: number) {
    return Promise.race([this.#news.promise, pause(waitMs, undefined, { ref: false })])
  }

  #wake() {
    this.#news.resolve()
    this.#news = deferred()
  }
}

/** These run outside the guard, and answer their value as it is. */
export const FEED_OPS = {
  start({ feed: { state } }: Pharo, { host }) {
    Object.assign(state, { subscribed: true, claimed: [], hosts: [...(state.hosts ?? []), host] })
    return state.latest
  },
  claim({ feed }: Pharo, { packages }) {
    feed.state.claimed = packages
    return null
  },
  authors({ feed: { state } }: Pharo, { since }) {
    const keys: Record<string, string[]> = {}
    for (const [key, { by, number }] of state.authors) {
      keys[by] ??= []
      if (number > since) keys[by].push(key)
    }
    return { latest: state.latest, keys }
  },
  async news({ feed }: Pharo, { since, waitMs }) {
    const { state } = feed
    if (state.latest === since) await feed.nextNews(waitMs)
    return {
      latest: state.latest,
      changes: [...state.changes.values()].filter(({ number }) => number > since),
      asked: state.asked?.number > since ? state.asked : null,
      opened: state.opened?.number > since ? state.opened : null,
    }
  },
}
