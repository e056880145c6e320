import { Slots } from '../../../../shared/support/slots.ts'

/** Runs work once there is room for it, in order of arrival. */
export type Gate = <Result>(work: () => Promise<Result>) => Promise<Result>

export const OPEN: Gate = (work) => work()

export function gateOf(count: number | undefined): Gate {
  if (count === undefined) return OPEN
  const slots = new Slots(count)
  return (work) => slots.run(work)
}

/** Enters the inner gate first, so that work waiting there takes no slot in the outer one. */
export const nested =
  (inner: Gate, outer: Gate): Gate =>
  (work) =>
    inner(() => outer(work))
