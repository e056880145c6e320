import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import type { StockImage } from '../types.ts'
import type { Library } from './library.ts'

/** Reads an image through the interop server's own routes, so it needs no evaluation. */
export function imageLibrary(image: StockImage): Library {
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
  }
}
