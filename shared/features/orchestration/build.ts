import { Problem } from '../../protocol/problem.ts'
import type { Orchestration, Para, Seq, Step, Task } from './plan.ts'

// Each builder gives the plain data that a file would hold, so plans can be stored and mixed.

/** One topic's work. A string is its prompt; with no prompt, the title is sent. */
export function task(title: string, options: string | Omit<Task, 'title'> = {}): Task {
  if (title.trim() === '') throw new Problem('invalid', 'A task needs a title.')
  return { ...(typeof options === 'string' ? { prompt: options } : options), title }
}

/** Each step gets the result of the one before, and the last gives the result. */
export function seq(steps: readonly Step[], options: Omit<Seq, 'seq'> = {}): Seq {
  return { ...options, seq: atLeastOne(steps, 'seq') }
}

/** Every step gets the same input, and the result is all of theirs, under their titles. */
export function para(steps: readonly Step[], options: Omit<Para, 'para'> = {}): Para {
  return { ...options, para: atLeastOne(steps, 'para') }
}

/** A named sequence, to run or to use as a step of another. */
export function orchestration(
  name: string,
  steps: readonly Step[],
  options: Omit<Orchestration, 'name' | 'steps'> = {},
): Orchestration {
  return { ...options, name, steps: atLeastOne(steps, 'orchestration') }
}

function atLeastOne(steps: readonly Step[], builder: string): Step[] {
  if (steps.length > 0) return [...steps]
  throw new Problem('invalid', `\`${builder}\` got no steps. Give it at least one.`)
}
