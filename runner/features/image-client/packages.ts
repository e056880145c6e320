import { messageOf } from '../../../shared/protocol/problem.ts'
import type { ClientDescription } from '../../image/connection.ts'
import { NoReply } from '../../image/failures.ts'
import { OUR_PREFIX, ourPackage } from '../../image/package-files.ts'
import type { Image } from '../../image/types.ts'
import { digest } from '../../system/files/digest.ts'

/** Loads the packages that the image lacks, or has in another version. Each needs the one before. */
export async function loadClientPackages(
  image: Image,
  { hasSpec, loaded }: ClientDescription,
  report: (message: string) => void,
): Promise<void> {
  for (const part of ['Client', 'Scripting', ...(hasSpec ? ['UI'] : [])]) {
    const name = `${OUR_PREFIX}${part}`
    const files = await ourPackage(part)
    const version = digest(JSON.stringify([...files]))
    if (loaded[name] === version) continue
    try {
      // An import that fails halfway must not pass for the version that was there before.
      if (loaded[name]) await image.connection.noteLoaded(name, '')
      await image.importPackage(name, files)
      await image.connection.noteLoaded(name, version)
    } catch (error) {
      if (error instanceof NoReply && error.state === 'gone') throw error
      return report(`${name} is not loaded in the image. ${messageOf(error)}`)
    }
  }
}
