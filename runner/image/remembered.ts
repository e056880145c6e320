// The images and the VM that a runner remembers. Each has a file of its own, so two commands that
// run at once cannot undo each other.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { ImageName } from '../../shared/features/images/schema.ts'
import { digest } from '../system/files/digest.ts'
import { unlessMissing } from '../system/files/errors.ts'
import { readStored, writeStored } from '../system/files/stored.ts'

/** An attached image needs a VM only for copies of it to run on. */
const RememberedImage = z.union([
  z.object({ name: ImageName, url: z.string(), vm: z.optional(z.string()) }),
  z.object({ name: ImageName, path: z.string(), vm: z.string() }),
])
export type RememberedImage = z.infer<typeof RememberedImage>

const RememberedVm = z.object({ vm: z.string() })

const VM_FILE = 'vm.json'
const IMAGE_FILE = /^[\da-f]+\.json$/

export interface Remembered {
  /** In the order of their names. */
  readonly images: readonly RememberedImage[]
  /** For copies of an image that names no VM. */
  readonly vm?: string
}

export function rememberedFolder(dataDir: string): string {
  return join(dataDir, 'remembered-images')
}

export async function readImages(dataDir: string): Promise<Remembered> {
  const folder = rememberedFolder(dataDir)
  const files = (await unlessMissing(folder, readdir(folder))) ?? []
  const images = await Promise.all(
    files
      .filter((file) => IMAGE_FILE.test(file))
      .map((file) => readStored(join(folder, file), RememberedImage)),
  )
  return {
    images: images.flatMap((image) => image ?? []).sort((a, b) => a.name.localeCompare(b.name)),
    vm: (await readStored(join(folder, VM_FILE), RememberedVm))?.vm,
  }
}

/** Replaces any image of that name. Paths must be absolute. */
export function rememberImage(dataDir: string, image: RememberedImage): Promise<void> {
  return writeStored(fileOf(dataDir, image.name), image)
}

export function rememberVm(dataDir: string, vm: string): Promise<void> {
  return writeStored(join(rememberedFolder(dataDir), VM_FILE), { vm })
}

/** Leaves the image's own files where they are. */
export function forgetImage(dataDir: string, name: string): Promise<void> {
  return rm(fileOf(dataDir, name), { force: true })
}

function fileOf(dataDir: string, name: string): string {
  return join(rememberedFolder(dataDir), `${digest(name)}.json`)
}
