import * as z from 'zod/mini'
import { isProblem } from '../../../shared/protocol/problem.ts'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import type { ImageBinding } from '../binding.ts'
import type { Image } from '../types.ts'
import { folderLibrary } from './folder-library.ts'
import type { Library } from './library.ts'
import { sourceDirOf } from './source-folder.ts'

const Selectors = z.array(z.string())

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

/** Reads an image through the interop server's own routes, so it needs no evaluation. */
export function imageLibrary(image: Image): Library {
  return {
    from: 'image',
    packages: () => image.packages(),
    classesOf: (packageName) => image.classesOf(packageName),
    classesLike: (prefix) => image.namesLike('classes', prefix),
    async filesOf(className) {
      const source = await image.classSource(className)
      if (source === undefined) return []
      return [parseTonel(source.replace(/\r\n?/g, '\n'), `${className} in the image`)]
    },
    selectorsLike: (search) =>
      image
        .ask('PharoRelayNavigator', { op: 'selectorsLike', ...search }, Selectors)
        // The image lacks our package, or cannot evaluate.
        .catch((error) => (isProblem(error, 'failed') ? undefined : Promise.reject(error))),
  }
}
