import { Slots } from '../../../../shared/support/slots.ts'

/** Runs work once there is room for it, in order of arrival. */
export type Gate = <Result>(work: () => Promise<Result>) => Promise<Result>

export const OPEN: Gate = (work) => work()

export function gateOf(count: number | undefined): Gate {
  if (count === undefined) return OPEN
  const slots = new Slots(count)
  return (work) => slots.run(work)
}

/** Inner first: work that waits for its own group's cap keeps no other group from the outer one. */
export const nested =
  (inner: Gate, outer: Gate): Gate =>
  (work) =>
    inner(() => outer(work))
