// Acts as PharoRelayConnection is written to.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { type Deferred, deferred } from '../../../shared/support/deferred.ts'
import type { Pharo } from './index.ts'

export class Connection {
  /** As if another runner were attached. It spares most tests the loading of more packages. */
  isTaken = true
  hasSpec = false
  token: string | undefined
  readonly unsent = []
  readonly answers = new Map<string, Deferred<object>>()
  news = deferred<void>()

  /** Resolves with the call's last message. `topic` is that of the agent who started the code. */
  call(name: string, params = {}, topic: string | null = null) {
    const id = randomUUID()
    this.answers.set(id, deferred())
    this.unsent.push({ id, name, params: JSON.stringify(params), topic, subscribes: false })
    this.news.resolve()
    return this.answers.get(id).promise
  }
}

/** These run outside the guard, and answer their value as it is. */
export const CONNECTION_OPS = {
  describeClient: ({ connection: { isTaken, hasSpec } }: Pharo) => ({
    isFree: !isTaken,
    hasSpec,
  }),
  attach({ connection }: Pharo, { token }) {
    connection.token = token
    return true
  },
  detach({ connection }: Pharo, { token }) {
    if (connection.token === token) connection.token = undefined
    return null
  },
  async takeCalls({ connection }: Pharo, { token, waitMs }) {
    await Promise.race([connection.news.promise, pause(waitMs, undefined, { ref: false })])
    if (connection.token !== token) return null
    connection.news = deferred()
    return { calls: connection.unsent.splice(0), withdrawn: [] }
  },
  deliver({ connection }: Pharo, { messages }) {
    for (const { id, json, isLast } of messages) {
      if (isLast) connection.answers.get(id).resolve(JSON.parse(json))
    }
    return null
  },
}
