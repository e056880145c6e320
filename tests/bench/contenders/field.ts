import { setTimeout as sleep } from 'node:timers/promises'
import { type Figure, interleaved, spread, type Target } from '../figures.ts'
import type { Contender } from './contender.ts'
import { startFloor } from './floor.ts'
import { startHapi } from './hapi.ts'
import { startOurs } from './ours.ts'

/** Something for each contender. HAPI is absent where it could not be installed. */
export type Field<T> = { ours: T; floor: T; HAPI?: T }

/** Between two samples, so that no contender pays for what the one before left to do. */
const REST_MS = 25

export const NO_HAPI: Target = { text: 'HAPI could not be installed', value: 0, met: false }

export async function withContenders<T>(
  use: (field: Field<Contender>) => Promise<T>,
  more: Record<string, () => Promise<Contender>> = {},
): Promise<T> {
  const starts = { ours: startOurs, floor: startFloor, ...more, HAPI: startHapi }
  const started: Record<string, Contender> = {}
  try {
    for (const [name, start] of Object.entries(starts)) {
      const contender = await start()
      if (contender) started[name] = contender
    }
    return await use(started as Field<Contender>)
  } finally {
    await Promise.all(Object.values(started).map((contender) => contender.stop()))
  }
}

export function mapField<T, U>(field: Field<T>, change: (each: T) => U): Field<U> {
  const entries = Object.entries(field).map(([name, each]) => [name, change(each)])
  return Object.fromEntries(entries)
}

export async function forEach<T, U>(field: Field<T>, work: (each: T) => Promise<U>) {
  const results: Record<string, U> = {}
  for (const [name, each] of Object.entries(field)) results[name] = await work(each)
  return results as Field<U>
}

export function race<T, Sample>(
  field: Field<T>,
  plan: Parameters<typeof interleaved>[0],
  sample: (each: T) => Promise<Sample>,
): Promise<Field<Sample[]>> {
  const runs = mapField(field, (each) => () => sleep(REST_MS).then(() => sample(each)))
  return interleaved(plan, runs)
}

export function figureOf(
  measure: string,
  milliseconds: Field<number[]>,
  target: (spreads: Field<Figure['ours']>) => Target | undefined,
): Figure {
  const spreads = mapField(milliseconds, spread)
  const { ours, ...others } = spreads
  return { measure, unit: 'ms', ours, others, target: target(spreads) }
}
