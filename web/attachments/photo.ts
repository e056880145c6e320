import { splitExtension } from '../../shared/attachments/file-names.ts'
import { MAX_IMAGE_BYTES } from '../../shared/protocol/attachment.ts'

const TAKEN_BY_MODELS = /^image\/(png|jpeg|webp)$/
const CONVERTIBLE = /^image\/(heic|heif|avif|bmp)$/
const MAX_EDGE = 8000
const SCALED_EDGE = 2000
const QUALITY = 0.85

/** Shrinks a picture that models would refuse to a JPEG. Returns any other file unchanged. */
export async function fitForModels(file: File): Promise<File> {
  const isTaken = TAKEN_BY_MODELS.test(file.type)
  if (!isTaken && !CONVERTIBLE.test(file.type)) return file
  let picture: ImageBitmap | undefined
  try {
    picture = await createImageBitmap(file)
    const edge = Math.max(picture.width, picture.height)
    if (isTaken && file.size <= MAX_IMAGE_BYTES && edge <= MAX_EDGE) return file
    const jpeg = await toJpeg(picture, Math.min(1, SCALED_EDGE / edge))
    return jpeg ? new File([jpeg], `${splitExtension(file.name)[0]}.jpg`, jpeg) : file
  } catch {
    // What this browser cannot decode still reaches the agent, as a file.
    return file
  } finally {
    picture?.close()
  }
}

async function toJpeg(picture: ImageBitmap, scale: number): Promise<Blob | undefined> {
  const canvas = new OffscreenCanvas(
    Math.max(1, Math.round(picture.width * scale)),
    Math.max(1, Math.round(picture.height * scale)),
  )
  const context = canvas.getContext('2d')
  if (!context) return undefined
  // JPEG has no transparency, and would show it as black.
  context.fillStyle = 'white'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.imageSmoothingQuality = 'high'
  context.drawImage(picture, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob({ type: 'image/jpeg', quality: QUALITY })
}
