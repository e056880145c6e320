/** Runs work once there is room for it, in order of arrival. */
export type Gate = <Result>(work: () => Promise<Result>) => Promise<Result>

export const OPEN: Gate = (work) => work()

export function gateOf(slots: number | undefined): Gate {
  if (slots === undefined) return OPEN
  let free = slots
  const waiting: (() => void)[] = []
  return async (work) => {
    if (free > 0) free--
    else await new Promise<void>((admit) => waiting.push(admit))
    try {
      return await work()
    } finally {
      const admit = waiting.shift()
      if (admit) admit()
      else free++
    }
  }
}

/** Inner first: work that waits for its own group's cap keeps no other group from the outer one. */
export const nested =
  (inner: Gate, outer: Gate): Gate =>
  (work) =>
    inner(() => outer(work))
