/** The text of the QR code that a camera shows now, if it shows one. */
export type ReadQr = (video: HTMLVideoElement) => Promise<string | undefined>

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

export async function qrReader(): Promise<ReadQr> {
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
