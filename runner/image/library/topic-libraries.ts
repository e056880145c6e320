import type { ImageBinding } from '../binding.ts'
import { folderLibrary } from './folder-library.ts'
import { imageLibrary } from './image-library.ts'
import type { Library } from './library.ts'
import { sourceDirOf } from './source-folder.ts'

/** The topic's image if it answers, else its files. */
export async function mainLibrary(binding: ImageBinding, dir: string): Promise<Library> {
  const image = binding.find()
  return image ? imageLibrary(image) : folderLibrary(await sourceDirOf(dir))
}

/** Asks the image, then the files, which may hold a class that has not been imported yet. */
export async function fromImageOrFiles<T>(
  binding: ImageBinding,
  dir: string,
  look: (library: Library) => Promise<T | undefined>,
): Promise<T | undefined> {
  const image = binding.find()
  const inFiles = async (): Promise<T | undefined> =>
    look(await folderLibrary(await sourceDirOf(dir)))
  if (!image) return inFiles()
  return look(imageLibrary(image)).then(
    (found) => found ?? inFiles(),
    async (error) => (await inFiles()) ?? Promise.reject(error),
  )
}
