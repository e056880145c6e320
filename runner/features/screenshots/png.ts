import type { Region } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'

const SIGNATURE = 0x89504e47
/** Two 8K screens. */
const MAX_PIXELS = 2 * 7680 * 4320

/** Read from the header, so that a picture too large to decode is refused first. */
export function sizeOf(png: Uint8Array): { width: number; height: number } {
  const header = new DataView(png.buffer, png.byteOffset, png.byteLength)
  if (png.length < 24 || header.getUint32(0) !== SIGNATURE) {
    throw new Problem('invalid', 'The capture is not a PNG. Capture the screen again.')
  }
  const [width, height] = [header.getUint32(16), header.getUint32(20)]
  if (width * height > MAX_PIXELS) {
    throw new Problem('tooLarge', 'The capture is too large. Make the Pharo window smaller.')
  }
  return { width, height }
}

/** The part of `region` that lies inside the picture. */
export async function crop(png: Uint8Array, { x, y, ...wanted }: Region): Promise<Uint8Array> {
  const whole = sizeOf(png)
  const width = Math.min(wanted.width, whole.width - x)
  const height = Math.min(wanted.height, whole.height - y)
  if (width < 1 || height < 1)
    throw new Problem('invalid', 'The region is empty. Drag a larger one.')
  const { PNG } = (await import('pngjs')).default
  const part = new PNG({ width, height })
  PNG.bitblt(PNG.sync.read(Buffer.from(png)), part, x, y, width, height, 0, 0)
  return PNG.sync.write(part)
}
