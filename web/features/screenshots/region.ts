import type { Region } from '../../../shared/protocol/image.ts'

/** A position as fractions of the picture's width and height. It may lie outside. */
export interface Point {
  readonly x: number
  readonly y: number
}

/** The pixels between two corners. Undefined for a drag so short that it was meant as a tap. */
export function regionBetween(
  from: Point,
  to: Point,
  size: { width: number; height: number },
): Region | undefined {
  const [x, width] = span(from.x, to.x, size.width)
  const [y, height] = span(from.y, to.y, size.height)
  return width > size.width / 100 && height > size.height / 100
    ? { x, y, width, height }
    : undefined
}

function span(a: number, b: number, pixels: number): [start: number, length: number] {
  const toPixel = (fraction: number): number =>
    Math.round(Math.min(1, Math.max(0, fraction)) * pixels)
  const start = toPixel(Math.min(a, b))
  return [start, toPixel(Math.max(a, b)) - start]
}
