import { Problem } from '../../../shared/protocol/problem.ts'
import type { Clock } from '../../../shared/support/clock.ts'

export class Overdue extends Problem {
  constructor(seconds: number) {
    super('failed', `It was stopped after ${seconds} s (\`goalCheckTimeoutSeconds\`).`)
  }
}

export interface Deadline {
  readonly clock: Clock
  readonly seconds: number
  readonly outer: AbortSignal
}

/** Gives `work` a signal that aborts with `outer`, or with `Overdue` after `seconds`. */
export async function withDeadline<T>(
  { clock, seconds, outer }: Deadline,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController()
  const cancel = clock.after(seconds * 1000, () => deadline.abort(new Overdue(seconds)))
  return work(AbortSignal.any([outer, deadline.signal])).finally(cancel)
}
