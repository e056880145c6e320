import { beforeFrame } from './before-frame.ts'

const waiting = new Set<() => void>()
let takingTurns = false

/**
 * Does one piece of drawing in each frame, and the latest first, since the reader is most often at
 * the end. Returns a function that withdraws it.
 */
export function inTurn(draw: () => void): () => void {
  waiting.add(draw)
  if (!takingTurns) setTimeout(takeTurn)
  takingTurns = true
  return () => waiting.delete(draw)
}

function takeTurn(): void {
  const next = [...waiting].at(-1)
  takingTurns = next !== undefined
  if (!next) return
  waiting.delete(next)
  next()
  beforeFrame(() => document.body.getBoundingClientRect())
  // After a frame, or the work of laying them all out would fall in one task.
  requestAnimationFrame(() => setTimeout(takeTurn))
}
