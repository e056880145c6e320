// Validation and lint for one file of a FileTree package.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import {
  isHeaderPart,
  lineIn,
  partOf,
  readFileTree,
  type TonelView,
} from '../../../../shared/smalltalk/filetree/index.ts'
import { parseTonel, type TonelFile } from '../../../../shared/smalltalk/tonel/index.ts'
import { readClassFiles, splitFileTreePath } from '../../../image/library/filetree-folder.ts'
import { packagesIn } from '../../../image/library/source-folder.ts'
import { conflictErrors, faultsOf } from './validate.ts'

export interface FileTreeFile {
  /** The package's folder. */
  readonly dir: string
  readonly packageName: string
  /** The class's folder, and the file's path, both from `dir`. */
  readonly folder: string
  readonly name: string
}

/** Undefined unless the path is that of a class's file in a FileTree package. */
export function fileTreeFileAt(path: string): FileTreeFile | undefined {
  const inTree = splitFileTreePath(path)
  const part = inTree && partOf(inTree.name)
  return part && { ...inTree, folder: part.folder }
}

/** The file's class as Tonel, with no other method than the file's own. */
export async function readAsTonel({
  dir,
  packageName,
  folder,
  name,
}: FileTreeFile): Promise<{ file: TonelFile } & Pick<TonelView, 'places'>> {
  const files = await readClassFiles(dir, folder, (each) => each === name || isHeaderPart(each))
  const { texts, places } = readFileTree(files, packageName, dir)
  const [text] = texts.values()
  if (text === undefined)
    throw new Problem('invalid', `${join(dir, folder)} has no properties.json. Add it.`)
  return { file: parseTonel(text, join(dir, folder), packageName), places }
}

/** The errors that would keep the file, whose text is `source`, or its class from loading. */
export async function fileTreeErrors(
  target: FileTreeFile,
  source: string,
  bodies: boolean,
): Promise<string[]> {
  const { dir, folder, name } = target
  const conflicts = conflictErrors(source, join(dir, name))
  if (conflicts.length > 0) return conflicts
  try {
    const { file, places } = await readAsTonel(target)
    const ownsClass = ['class', 'trait'].some((kind) =>
      existsSync(join(dir, `${file.name}.${kind}`)),
    )
    const surroundings = { ownsClass, otherPackages: packagesIn(dirname(dir)), isFileTree: true }
    const errors = faultsOf(file, surroundings, bodies).map(({ definition, offset, cause }) => {
      const place = places.get(definition.key) ?? { path: name, line: 1 }
      return `${join(dir, place.path)}, line ${lineIn(place, definition, offset)}: ${cause}`
    })
    const comment = join(dir, folder, 'README.md')
    if (file.kind !== 'Class' || existsSync(comment)) return errors
    const cause = 'Pharo cannot load a class without it'
    return [...errors, `${comment} is missing. ${cause}. Add it, even if it is empty.`]
  } catch (error) {
    return [messageOf(error)]
  }
}
