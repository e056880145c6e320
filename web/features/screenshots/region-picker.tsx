import type { Signal } from '@preact/signals'
import type { TargetedPointerEvent, VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { Capture, Region } from '../../../shared/protocol/image.ts'
import { useBlobUrl } from '../../tools/use-blob-url.ts'
import { Activity } from '../../ui/activity.tsx'
import { Failure } from '../../ui/failure.tsx'
import { type Point, regionBetween } from './region.ts'

type Pointing = TargetedPointerEvent<HTMLDivElement>

interface Props {
  capture: Capture
  region: Signal<Region | undefined>
}

export function RegionPicker({ capture, region }: Props): VNode {
  const { url, error } = useBlobUrl(capture.png, 'image/png')
  const corner = useRef<Point | undefined>(undefined)
  if (error) return <Failure error={error} />
  if (!url) return <Activity label="Loading the capture…" />

  function begin(event: Pointing): void {
    if (!event.isPrimary || event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    corner.current = pointOf(event)
    region.value = undefined
  }

  function stretch(event: Pointing): void {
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

function pointOf({ currentTarget, clientX, clientY }: Pointing): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect()
  return { x: (clientX - left) / width, y: (clientY - top) / height }
}

function placeOf({ x, y, width, height }: Region, whole: Capture): Record<string, string> {
  const across = (pixels: number): string => `${(100 * pixels) / whole.width}%`
  const down = (pixels: number): string => `${(100 * pixels) / whole.height}%`
  return { left: across(x), top: down(y), width: across(width), height: down(height) }
}
