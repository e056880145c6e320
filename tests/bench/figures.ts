/** One line of the report. */
export interface Figure {
  readonly measure: string
  readonly unit: string
  readonly ours: Spread
  /** The same work by others, or ours at another size, by name. */
  readonly others?: Record<string, Spread>
  /** Absent from a figure that is only for comparison. */
  readonly target?: Target
}

export interface Spread {
  readonly median: number
  readonly p99: number
  readonly samples: number
}

export interface Target {
  readonly text: string
  readonly value: number
  readonly met: boolean
}

/** What each file in `measures/` exports. It stops all that it starts. */
export type Measure = (progress: (doing: string) => void) => Promise<Figure[]>

export function spread(samples: readonly number[]): Spread {
  if (samples.length === 0) throw new Error('Nothing was measured.')
  const sorted = samples.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return {
    median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    p99: sorted[Math.ceil(sorted.length * 0.99) - 1],
    samples: sorted.length,
  }
}

/** `of` says what is counted, as in `atMost(ours / floor, 4, '× the floor')`. */
export function atMost(value: number, bound: number, of: string): Target {
  return { text: `${rounded(value)}${of}, at most ${bound}`, value, met: value <= bound }
}

export function atLeast(value: number, bound: number, of: string): Target {
  return { text: `${rounded(value)}${of}, at least ${bound}`, value, met: value >= bound }
}

/** Runs the contenders in turn, starting with another each round, so that noise falls on all alike. */
export async function interleaved<Name extends string, Sample>(
  { rounds, warmUps = 1 }: { rounds: number; warmUps?: number },
  contenders: Record<Name, () => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contenders) as Name[]
  const samples = Object.fromEntries(names.map((name) => [name, []])) as Record<Name, Sample[]>
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const offset of names.keys()) {
      const name = names[(round + offset) % names.length]
      const sample = await contenders[name]()
      if (round >= warmUps) samples[name].push(sample)
    }
  }
  return samples
}

export function rounded(value: number): string {
  return (value < 100 ? Number(value.toPrecision(3)) : Math.round(value)).toLocaleString('en')
}
