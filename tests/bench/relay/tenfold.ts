import { atMost, type Figure, spread } from '../figures.ts'

/** Compares the milliseconds of some work at `size` and at ten times that. */
export function tenfold(
  work: string,
  [size, what]: [size: number, what: string],
  times: Record<'small' | 'large', number[]>,
): Figure {
  const [small, large] = [times.small, times.large].map(spread)
  const amount = (count: number) => `${count.toLocaleString('en')} ${what}`
  return {
    measure: `${work}, ${amount(size * 10)}`,
    unit: 'ms',
    ours: large,
    others: { [amount(size)]: small },
    target: atMost(large.median / small.median, 12, '× a tenth of it'),
  }
}
