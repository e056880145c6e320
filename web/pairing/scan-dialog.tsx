import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { messageOf } from '../../shared/protocol/problem.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Failure } from '../ui/failure.tsx'

const LOOK_EVERY_MS = 150

const CAMERA_TROUBLE: Record<string, string> = {
  NotAllowedError: 'The camera is blocked. Allow it for this site, or paste the link.',
  NotFoundError: 'This device has no camera. Paste the link instead.',
  NotReadableError: 'Another app is using the camera. Close it, or paste the link.',
}

interface Props {
  /** Throws to reject the text, in which case scanning continues. */
  onScan(text: string): void
  onClose(): void
}

/** The text of the QR code that a camera shows now, if it shows one. */
type ReadQr = (video: HTMLVideoElement) => Promise<string | undefined>

/** Not in TypeScript's DOM types, since Safari and Firefox lack it. */
declare const BarcodeDetector:
  | undefined
  | {
      new (options: {
        formats: string[]
      }): {
        detect(source: HTMLVideoElement): Promise<{ rawValue: string }[]>
      }
      getSupportedFormats(): Promise<string[]>
    }

export function ScanDialog({ onScan, onClose }: Props): VNode {
  const video = useRef<HTMLVideoElement>(null)
  const trouble = useSignal('')
  const noCamera = useSignal(false)
  useEffect(() => {
    const closed = new AbortController()
    const explain = (error: unknown): void => {
      trouble.value = (error instanceof Error && CAMERA_TROUBLE[error.name]) || messageOf(error)
    }
    const found = (text: string): void => {
      try {
        onScan(text)
      } catch (error) {
        explain(error)
      }
    }
    const stopped = (error: unknown): void => {
      noCamera.value = true
      explain(error)
    }
    if (video.current) scan(video.current, found, closed.signal).catch(stopped)
    return () => closed.abort()
  }, [])
  return (
    <Dialog title="Scan the QR code" onClose={onClose}>
      <div class="stack">
        <video
          ref={video}
          class="viewfinder"
          aria-label="Camera"
          hidden={noCamera.value}
          autoplay
          muted
          playsInline
        />
        <Failure error={trouble.value} />
      </div>
    </Dialog>
  )
}

async function scan(
  video: HTMLVideoElement,
  found: (text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const camera = await navigator.mediaDevices.getUserMedia({ video: { facingMode: 'environment' } })
  try {
    video.srcObject = camera
    const read = await qrReader()
    while (!signal.aborted) {
      const text = await read(video)
      if (text && !signal.aborted) found(text)
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS))
    }
  } finally {
    for (const track of camera.getTracks()) track.stop()
  }
}

async function qrReader(): Promise<ReadQr> {
  return (await browsersReader()) ?? libraryReader()
}

async function browsersReader(): Promise<ReadQr | undefined> {
  if (typeof BarcodeDetector === 'undefined') return undefined
  const formats = await BarcodeDetector.getSupportedFormats().catch((): string[] => [])
  if (!formats.includes('qr_code')) return undefined
  const detector = new BarcodeDetector({ formats: ['qr_code'] })
  return async (video) => (await detector.detect(video).catch(() => []))[0]?.rawValue
}

async function libraryReader(): Promise<ReadQr> {
  const { decodeQR } = await import('qr/decode.js')
  const canvas = document.createElement('canvas')
  const context = canvas.getContext('2d', { willReadFrequently: true })
  return async (video) => {
    if (!context) return undefined
    canvas.width = video.videoWidth
    canvas.height = video.videoHeight
    try {
      context.drawImage(video, 0, 0)
      return decodeQR(context.getImageData(0, 0, canvas.width, canvas.height))
    } catch {
      // No frame yet, or no code in it.
      return undefined
    }
  }
}
