import { vi } from 'vitest'
import type { Platform } from '../../shared/client/platform/platform.ts'
import { newPlatform } from './wire.ts'

type Frame = { type: string; ref?: number; id?: string; from?: string }

/** One thing that a device did to its relay. Sockets are numbered as they open. */
export type Act =
  | { path: string; method: string; headers: Record<string, string>; body?: string }
  | { path: string; protocols: string[] }
  | { socket: number; frame: Frame }

/** What each socket got, after the answers to requests. */
export type Answers = { requests: unknown[]; sockets: Frame[][] }

const SOON = { timeout: 30_000, interval: 2 }

/** Adds all that is done through the platform to `acts`. */
export function recorded(platform: Platform, acts: Act[]): Platform {
  return {
    ...platform,
    fetch(url, init) {
      const { method, headers, body } = init
      acts.push({ path: new URL(url).pathname, method, headers, body })
      return platform.fetch(url, init)
    },
    dial(url, protocols, events) {
      const socket = acts.filter((act) => 'protocols' in act).length
      acts.push({ path: new URL(url).pathname, protocols })
      const wire = platform.dial(url, protocols, events)
      function send(text: string) {
        if (text !== 'ping') acts.push({ socket, frame: JSON.parse(text) })
        wire.send(text)
      }
      return { send, close: () => wire.close() }
    },
  }
}

/** Does the acts one at a time, each after the answer to the last. `sockets` goes on filling. */
export async function replay(url: string, acts: Act[]): Promise<Answers> {
  const { fetch, dial } = newPlatform()
  const answers: Answers = { requests: [], sockets: [] }
  const wires = []
  for (const act of acts) {
    if ('method' in act) {
      const response = await fetch(url + act.path, { ...act, signal: AbortSignal.timeout(30_000) })
      answers.requests.push({ [response.status]: JSON.parse(await response.text()) })
    } else if ('protocols' in act) {
      const got: Frame[] = []
      answers.sockets.push(got)
      await new Promise((open, close) => {
        const message = (text) => got.push(JSON.parse(text))
        wires.push(
          dial(url.replace('http', 'ws') + act.path, act.protocols, { open, close, message }),
        )
      })
    } else {
      const { socket, frame } = act
      const asking = () =>
        answers.sockets[socket].find(({ type, id }) => type === 'query' && id === frame.id)
      // A result goes to the socket that asked, which has a new name each time.
      const to = frame.type === 'result' ? (await vi.waitUntil(asking, SOON)).from : undefined
      wires[socket].send(JSON.stringify({ ...frame, to }))
      const isAnswer = ({ type, ref }) =>
        frame.type === 'hello' ? type === 'welcome' : ref === frame.ref
      if (frame.type !== 'hello' && frame.ref === undefined) continue
      await vi.waitUntil(() => answers.sockets[socket].some(isAnswer), SOON)
    }
  }
  return answers
}

/** The other frames hold times, or depend on when one object hears from another. */
const EXACT = new Set(['reply', 'refused', 'batch', 'command', 'query', 'result', 'membership'])

/** The frozen answers that `today` lacks. It may have more frames, and more fields in them. */
export function missingFrom(today: Answers, frozen: Answers) {
  const requests = frozen.requests.filter((each, at) => !holds(today.requests[at], each, false))
  const frames = frozen.sockets.flatMap((got, socket) =>
    got.filter(
      (frame) =>
        !today.sockets[socket].some(
          (each) => each.type === frame.type && holds(each, frame, EXACT.has(frame.type)),
        ),
    ),
  )
  return [...requests, ...frames]
}

function holds(actual, wanted, exactly: boolean): boolean {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(actual) || (exactly && actual.length !== wanted.length)) return false
    return wanted.slice(0, actual.length).every((each, at) => holds(actual[at], each, exactly))
  }
  if (wanted && typeof wanted === 'object') {
    return Object.keys(wanted).every((key) =>
      holds(actual?.[key], wanted[key], exactly && key !== 'from'),
    )
  }
  return exactly ? actual === wanted : typeof actual === typeof wanted
}
