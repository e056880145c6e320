import type { LoadReport } from '../../../shared/protocol/load.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { PackageFiles } from '../../image/types.ts'
import { listNames } from './describe.ts'
import { type Move, planImports } from './import-plan.ts'
import { PackageFolder } from './package-folder.ts'
import { otherSide } from './snapshot.ts'
import { readImage, type SyncedImage } from './survey.ts'
import { transplant } from './transplant.ts'

/** Checks every move before it makes the first, and notes each in its package's agreement. */
export async function transfer(
  image: SyncedImage,
  srcDir: string,
  wanted: readonly Move[],
): Promise<LoadReport> {
  const moves = wanted.filter(({ keys }) => keys.length > 0)
  const writes = new Map<Move, () => Promise<void>>()
  for (const move of moves) {
    const { pair, to, source, keys } = move
    const result = transplant(pair.name, pair[to], source, keys)
    if (to === 'image') continue
    writes.set(move, await new PackageFolder(srcDir, pair.name).prepare(pair.files.texts, result))
  }
  const imports = moves.filter(({ to }) => to === 'image')
  for (const move of await planImports(image, imports)) {
    await image.updatePackage(move.pair.name, () => mergedIntoImage(image, move))
    settle(move)
  }
  for (const [move, write] of writes) {
    await write()
    settle(move)
  }
  return { notLoaded: [], undeclared: [], warnings: [] }
}

/** An import makes the package equal what it is given, so it is given the image's latest work too. */
async function mergedIntoImage(image: SyncedImage, move: Move): Promise<PackageFiles> {
  const { pair, source, keys } = move
  const now = await readImage(image, pair.name)
  const edited = keys.filter(
    (key) => ![pair.image.versionOf(key), source.versionOf(key)].includes(now.versionOf(key)),
  )
  if (edited.length > 0) {
    const cause = `${listNames(edited)} changed in the image during the sync`
    throw new Problem('conflict', `${cause}, so ${pair.name} was not imported. Sync again.`)
  }
  return transplant(pair.name, now, source, keys)
}

function settle({ pair, to, source, keys }: Move): void {
  for (const key of keys) {
    const version = source.versionOf(key)
    if (version === pair[otherSide(to)].versionOf(key)) {
      pair.agreement.settle(key, version, pair[to].versionOf(key))
    }
  }
}
