/** A removed line has its number in the old file; any other has its number in the new. */
export interface LinePlace {
  readonly side: 'old' | 'new'
  readonly line: number
}

export interface DiffLine extends LinePlace {
  readonly change: 'added' | 'removed' | 'same'
  readonly code: string
  /** Whether lines are left out above it. */
  readonly afterGap: boolean
}

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/
const CHANGES: Record<string, DiffLine['change']> = { '+': 'added', '-': 'removed', ' ': 'same' }

/** The numbered lines of unified hunks. */
export function diffLines(hunks: string): DiffLine[] {
  const lines: DiffLine[] = []
  const next = { old: 1, new: 1 }
  let afterGap = false
  for (const text of hunks.split('\n')) {
    const header = HUNK_HEADER.exec(text)
    if (header) {
      next.old = Number(header[1])
      next.new = Number(header[2])
      afterGap = next.new > 1
    }
    const change = CHANGES[text.charAt(0)]
    if (!change) continue
    const side = change === 'removed' ? 'old' : 'new'
    lines.push({ side, line: next[side], change, code: text.slice(1), afterGap })
    afterGap = false
    if (change !== 'added') next.old++
    if (change !== 'removed') next.new++
  }
  return lines
}

export function isSamePlace(one: LinePlace, other: LinePlace): boolean {
  return one.side === other.side && one.line === other.line
}
