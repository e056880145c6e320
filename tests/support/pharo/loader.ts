// Acts as the Smalltalk that changes code in the image is written to.
import type { Pharo } from './index.ts'

/** These run under the guard. `by` is the author that the image credits. */
export const LOADER_OPS = {
  createPackage: ({ memory }: Pharo, { packageName }, by: string) =>
    memory.addPackage(packageName, by),
  removePackage: ({ memory }: Pharo, { packageName }, by: string) =>
    memory.removePackage(packageName, by),
}
