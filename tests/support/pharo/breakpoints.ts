// Keeps a list as PharoRelayBreakpoints does, for methods with one statement on each line. No code
// runs here, so nothing ever stops.
import { randomUUID } from 'node:crypto'
import type { Pharo } from './index.ts'

const kept = new WeakMap<Pharo, { source: string; breakpoint }[]>()

const sourceOf = (pharo: Pharo, { className, classSide, selector }) =>
  pharo.source(`${className}${classSide ? ' class' : ''}>>${selector}`)

function keep(pharo: Pharo, stays = (_breakpoint) => true, ...added) {
  const old = (kept.get(pharo) ?? []).filter(
    ({ source, breakpoint }) => source === sourceOf(pharo, breakpoint) && stays(breakpoint),
  )
  kept.set(pharo, [...old, ...added])
  return kept.get(pharo).map(({ breakpoint }) => breakpoint)
}

export const BREAKPOINT_OPS = {
  listBreakpoints: (pharo: Pharo) => keep(pharo),
  removeBreakpoint: (pharo: Pharo, { breakpoint }) =>
    keep(pharo, ({ id }) => breakpoint !== undefined && id !== breakpoint),
  setBreakpoint(pharo: Pharo, { className, classSide, selector, line: from = 1, condition }) {
    const source = sourceOf(pharo, { className, classSide, selector })
    if (!source) {
      const remedy = 'Name the class and the side that do.'
      throw new Error(`Error: ${className} does not define ${selector}. ${remedy}`)
    }
    const isStatement = (text, index) => index > 0 && index + 1 >= from && /^\s*[^\s|"]/.test(text)
    const line = source.split(/\r|\n/).findIndex(isStatement) + 1
    if (line === 0) {
      throw new Error(
        `Error: ${className}>>#${selector} has no statement on line ${from} or after it.`,
      )
    }
    const place = { className, classSide, selector, line }
    const isElsewhere = (other) =>
      Object.entries(place).some(([key, value]) => other[key] !== value)
    const breakpoint = { id: randomUUID().slice(0, 8), ...place, condition }
    return keep(pharo, isElsewhere, { source, breakpoint })
  },
}
