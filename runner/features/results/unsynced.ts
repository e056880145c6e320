import { type Mismatch, mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { packagesIn, sourceDirOf } from '../../image/library/source-folder.ts'
import type { StockImage } from '../../image/types.ts'
import { differingKeys, PackageFolder, Snapshot } from '../sync/index.ts'

/**
 * Compares a project's packages with an image's, for a process that has no sync, such as the
 * built-in agent. With no record of what they agreed on, it cannot say which side changed.
 */
export async function compareUnsynced(
  image: Pick<StockImage, 'exportPackage'>,
  dir: string,
): Promise<Mismatch | undefined> {
  try {
    const srcDir = await sourceDirOf(dir)
    const keys: (readonly string[])[] = []
    for (const name of packagesIn(srcDir)) {
      const loaded = new Snapshot(await image.exportPackage(name), `the image's ${name}`)
      keys.push(differingKeys(loaded, await new PackageFolder(srcDir, name).read()))
    }
    return mismatchOf(keys.flat().map((name) => ({ name, cause: 'different' })))
  } catch (error) {
    return mismatchOf([], messageOf(error))
  }
}
