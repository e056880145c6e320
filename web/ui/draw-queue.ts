import { beforeFrame } from './before-frame.ts'

const waiting = new Set<() => void>()
let isDrawing = false

/**
 * Runs one queued `draw` in each frame. The newest goes first, since the reader is usually at the
 * end. Returns a function that cancels it.
 */
export function queueDraw(draw: () => void): () => void {
  waiting.add(draw)
  if (!isDrawing) setTimeout(drawNext)
  isDrawing = true
  return () => waiting.delete(draw)
}

function drawNext(): void {
  const next = [...waiting].at(-1)
  isDrawing = next !== undefined
  if (!next) return
  waiting.delete(next)
  next()
  beforeFrame(() => document.body.getBoundingClientRect())
  // Waits for a frame, so that the layout of all the items does not fall in one long task.
  requestAnimationFrame(() => setTimeout(drawNext))
}
