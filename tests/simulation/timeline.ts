import { Random } from './random.ts'

type Event = { due: number; task?: () => void }

const START = Date.UTC(2030, 0, 1)

const IMMEDIATES_A_TURN = 64
const steps: (() => void)[] = []
let immediatesLeft = 0

/**
 * As `setImmediate`, without a turn of the event loop for each step. Node runs all microtasks, and
 * reports unhandled rejections, between any two immediates of one turn.
 */
function afterMicrotasks(step: () => void) {
  steps.push(step)
  if (immediatesLeft >= steps.length) return
  immediatesLeft += IMMEDIATES_A_TURN
  for (let count = 0; count < IMMEDIATES_A_TURN; count++) setImmediate(takeStep)
}

function takeStep() {
  immediatesLeft--
  steps.shift()?.()
}

/** Virtual time, and the record of one seed. One event runs at a time, with all its microtasks. */
export class Timeline {
  readonly random: Random
  readonly counts: Record<string, number> = {}
  readonly violations: { kind: string; message: string }[] = []
  /** Absent unless the seed is replayed, so that `trace?.()` does not even build its text. */
  readonly trace?: (who: string, what: string) => void
  now = START
  /** Whether faults still happen. */
  stormy = false
  /** Soonest last. */
  readonly #events: Event[] = []

  constructor(seed: number, print?: (line: string) => void) {
    this.random = new Random(seed)
    const seconds = () => ((this.now - START) / 1000).toFixed(3).padStart(8)
    this.trace = print && ((who, what) => print(`${seconds()} ${who.padEnd(10)} ${what}`))
  }

  after(ms: number, task: () => void) {
    const event: Event = { due: this.now + Math.max(0, Math.ceil(ms)), task }
    const events = this.#events
    let index = events.length
    for (; index > 0 && events[index - 1].due <= event.due; index--) {
      events[index] = events[index - 1]
    }
    events[index] = event
    return () => {
      event.task = undefined
    }
  }

  /** Lets `ms` pass, or less if `isDone` comes true. */
  run(ms: number, isDone = () => false) {
    const end = this.now + ms
    return new Promise<void>((resolve) => {
      const step = () => {
        while (!isDone() && this.#events.at(-1)?.due <= end) {
          const { due, task } = this.#events.pop()
          if (!task) continue
          this.now = due
          afterMicrotasks(step)
          return task()
        }
        if (!isDone()) this.now = end
        resolve()
      }
      afterMicrotasks(step)
    })
  }

  /** Lets time pass until `work` is done. */
  async finish<T>(what: string, work: Promise<T>) {
    let isDone = false
    const end = () => {
      isDone = true
    }
    work.then(end, end)
    await this.run(60_000, () => isDone)
    if (!isDone) throw new Error(`${what} hangs`)
    return work
  }

  count(name: string, amount = 1) {
    this.counts[name] = (this.counts[name] ?? 0) + amount
  }

  fault(kind: string, who: string) {
    this.count(`fault: ${kind}`)
    this.trace?.(who, `FAULT ${kind}`)
  }

  /** Whether a fault of this probability strikes now. */
  strikes(probability: number, kind: string, who: string) {
    const struck = this.stormy && this.random.chance(probability)
    if (struck) this.fault(kind, who)
    return struck
  }

  violate(kind: string, message: string) {
    this.violations.push({ kind, message })
    this.trace?.('check', `VIOLATION ${kind}: ${message}`)
  }
}
