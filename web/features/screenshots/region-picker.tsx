import type { Signal } from '@preact/signals'
import type { TargetedPointerEvent, VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { Capture, Region } from '../../../shared/protocol/image.ts'
import { useBlobUrl } from '../../tools/use-blob-url.ts'
import { Activity } from '../../ui/activity.tsx'
import { Failure } from '../../ui/failure.tsx'

type PickerEvent = TargetedPointerEvent<HTMLDivElement>

interface Props {
  capture: Capture
  region: Signal<Region | undefined>
}

/** A position as fractions of the picture's width and height. It may lie outside. */
interface Point {
  readonly x: number
  readonly y: number
}

export function RegionPicker({ capture, region }: Props): VNode {
  const { url, error } = useBlobUrl(capture.png, 'image/png')
  const corner = useRef<Point | undefined>(undefined)
  if (error) return <Failure error={error} />
  if (!url) return <Activity label="Loading the capture…" />

  function begin(event: PickerEvent): void {
    if (!event.isPrimary || event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    corner.current = pointOf(event)
    region.value = undefined
  }

  function stretch(event: PickerEvent): void {
    if (corner.current && event.isPrimary) {
      region.value = regionBetween(corner.current, pointOf(event), capture)
    }
  }

  return (
    <div
      class="region-picker"
      onPointerDown={begin}
      onPointerMove={stretch}
      onLostPointerCapture={() => (corner.current = undefined)}
    >
      <img src={url} alt="The Pharo world" draggable={false} />
      {region.value && <div class="region" style={placeOf(region.value, capture)} />}
    </div>
  )
}

function pointOf({ currentTarget, clientX, clientY }: PickerEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect()
  return { x: (clientX - left) / width, y: (clientY - top) / height }
}

function placeOf({ x, y, width, height }: Region, whole: Capture): Record<string, string> {
  const across = (pixels: number): string => `${(100 * pixels) / whole.width}%`
  const down = (pixels: number): string => `${(100 * pixels) / whole.height}%`
  return { left: across(x), top: down(y), width: across(width), height: down(height) }
}

/** The pixels between two corners. Undefined for a drag so short that it was meant as a tap. */
function regionBetween(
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
