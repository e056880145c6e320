import app, { Devices, Topic, Workspace } from '../../../worker/index.ts'
import { ObjectHost } from '../platform/object-host.ts'
import type { Timeline } from '../timeline.ts'

export const RELAY = { url: 'https://relay.test', secret: 'the secret of the simulated relay' }

/** The real Worker and its objects. Calls between them take time, overtake each other and fail. */
export class Relay {
  readonly hosts = new Map<string, ObjectHost>()
  /** The chance that a call between objects fails, on each of its two ways. */
  flakiness = 0
  readonly #timeline: Timeline
  readonly #env = this.#bindings()

  constructor(timeline: Timeline) {
    this.#timeline = timeline
  }

  async fetch(url: string, init) {
    return app.fetch(new Request(url, init), this.#env)
  }

  topic(id: string) {
    return this.hosts.get(`main/topic/${id}`)
  }

  close() {
    for (const { storage } of this.hosts.values()) storage.close()
  }

  #bindings(caller?: ObjectHost) {
    const namespace = (Class) => {
      const stub = (name: string) =>
        new Proxy(
          {},
          {
            get:
              (_, method: string) =>
              (...args) =>
                this.#call(caller, this.#host(Class, name), method, args),
          },
        )
      return { getByName: stub, get: stub, idFromName: (name: string) => name }
    }
    return {
      TOPIC: namespace(Topic),
      WORKSPACE: namespace(Workspace),
      DEVICES: namespace(Devices),
      WORKSPACE_ID: 'main',
      RELAY_SECRET: RELAY.secret,
    }
  }

  #host(Class, name: string) {
    if (!this.hosts.has(name)) {
      const construct = (host, state) => new Class(state, this.#bindings(host))
      const label = name.replace('main/', '').slice(0, 10)
      this.hosts.set(name, new ObjectHost(this.#timeline, label, construct))
    }
    return this.hosts.get(name)
  }

  #call(caller: ObjectHost | undefined, callee: ObjectHost, method: string, args) {
    const timeline = this.#timeline
    const life = caller?.life
    const release = caller?.hold()
    return new Promise((resolve, reject) => {
      const back = (settle) => (outcome) =>
        (life ?? timeline).after(timeline.random.pause(30), () => {
          release?.()
          settle(outcome)
        })
      const isLost = () => timeline.strikes(this.flakiness, 'call to an object lost', callee.name)
      const fail = () => back(reject)(new Error('Network connection lost.'))
      const answer = (result) => {
        if (!isLost()) return back(resolve)(result)
        result?.webSocket?.host.disconnected(result.webSocket, 1006)
        fail()
      }
      const send = () =>
        timeline.after(timeline.random.pause(30), () => {
          if (isLost()) fail()
          else callee.call(method, ...args).then(answer, back(reject))
        })
      if (caller) caller.whenSaved(send)
      else send()
    })
  }
}
