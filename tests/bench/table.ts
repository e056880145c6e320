import { type Figure, rounded, type Spread } from './figures.ts'

const HEADINGS = ['Measure', 'Ours: median (p99)', 'Beside', 'Target']

/** In Markdown. */
export function table(figures: readonly Figure[]): string {
  const rows = figures.map(cells)
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column].length)),
  )
  const rule = widths.map((width) => '-'.repeat(width))
  return [HEADINGS, rule, ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n')
}

function cells({ measure, unit, ours, others = {}, target }: Figure): string[] {
  const beside = Object.entries(others).map(([name, theirs]) => `${name} ${shown(theirs, unit)}`)
  const verdict = target ? `${target.text}${target.met ? '' : ': **missed**'}` : ''
  return [measure, shown(ours, unit), beside.join('; '), verdict]
}

function shown({ median, p99, samples }: Spread, unit: string): string {
  return `${rounded(median)} ${unit}${samples > 1 ? ` (${rounded(p99)})` : ''}`
}
