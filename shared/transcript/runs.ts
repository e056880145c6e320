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

/** `runs` without the beginnings that `known` holds, which each new delta would copy again. */
export function beyond(known: readonly Run[], runs: readonly Run[]): Run[] {
  return runs.flatMap((run) => {
    const before = known.findLast(({ offset }) => offset <= run.offset)
    const overlap = before ? before.offset + before.text.length - run.offset : 0
    if (overlap <= 0) return [run]
    const text = run.text.slice(overlap)
    return text ? [{ offset: run.offset + overlap, text }] : []
  })
}
