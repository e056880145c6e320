/** A stretch of an item's text. */
export interface Run {
  readonly offset: number
  readonly text: string
}

/** Adds a run to runs that are sorted and apart, joining those that then touch or overlap. */
export function addRun(runs: readonly Run[], added: Run): Run[] {
  const joined: Run[] = []
  for (const run of [...runs, added].sort((a, b) => a.offset - b.offset)) {
    const last = joined.at(-1)
    const overlap = last ? last.offset + last.text.length - run.offset : -1
    if (last && overlap >= 0) {
      joined[joined.length - 1] = { offset: last.offset, text: last.text + run.text.slice(overlap) }
    } else {
      joined.push(run)
    }
  }
  return joined
}
