// The image's loader removes without asking, and hangs in a debugger over a missing class.
import { Problem } from '../../../shared/protocol/problem.ts'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import type { Pair } from './compare.ts'
import { classOfKey, type Located, type Side, type Snapshot } from './snapshot.ts'
import type { SyncedImage } from './survey.ts'

/** Makes `keys` on one side of a package what they are in `source`. */
export interface Move {
  readonly pair: Pair
  readonly to: Side
  readonly source: Snapshot
  readonly keys: readonly string[]
}

/** Refuses imports that would hang or do harm, and puts the others in an order that loads. */
export async function planImports(image: SyncedImage, moves: readonly Move[]): Promise<Move[]> {
  const inImage = classReader(image)
  const removed = new Set(moves.flatMap(removalsOf))
  const arriving = new Set(moves.flatMap(additionsOf))
  for (const move of moves) {
    for (const key of additionsOf(move)) {
      if (!removed.has(key) && (await inImage(classOfKey(key))).includes(key)) {
        const cause = `The image has ${key} in another package than ${move.pair.name}`
        refuse(`${cause}, and an import would replace it. Rename it, or sync both packages.`)
      }
    }
    for (const key of removalsOf(move)) {
      if (key !== classOfKey(key) || arriving.has(key)) continue
      const stranded = (await inImage(key)).find((each) => !removed.has(each))
      if (stranded) {
        const cause = `Removing ${key} would take ${stranded} of another package with it`
        refuse(`${cause}. Remove that method first, or keep the class.`)
      }
    }
    for (const [key, needed] of needsOf(move)) {
      if (arriving.has(needed)) continue
      if (removed.has(needed) || (await inImage(needed)).length === 0) {
        refuse(`${key} needs ${needed}, which the image would not have. Load or define it first.`)
      }
    }
    refuseOrphans(move, moves, (name) => removed.has(name) && !arriving.has(name))
  }
  return inLoadOrder(moves, removed)
}

function refuseOrphans(move: Move, moves: readonly Move[], goes: (name: string) => boolean): void {
  for (const [key, located] of move.pair.image.definitions) {
    const gone = key === classOfKey(key) && requirementsOf(located).find(goes)
    if (gone && !moves.some(({ keys }) => keys.includes(key))) {
      refuse(`${key} still needs ${gone}. Change that first, or keep ${gone}.`)
    }
  }
}

/** A class comes before its users, and reaches its new package before the old one drops it. */
function inLoadOrder(moves: readonly Move[], removed: ReadonlySet<string>): Move[] {
  const providers = new Map(moves.flatMap((move) => additionsOf(move).map((key) => [key, move])))
  const ordered = new Set<Move>()
  const visit = (move: Move, path: readonly Move[]): void => {
    if (ordered.has(move)) return
    if (path.includes(move)) {
      const names = path.map(({ pair }) => pair.name).join(', ')
      refuse(`The packages ${names} each need another loaded first. Import in smaller steps.`)
    }
    const newClasses = needsOf(move).flatMap(([, name]) => (removed.has(name) ? [] : [name]))
    for (const key of [...newClasses, ...removalsOf(move)]) {
      const provider = providers.get(key)
      if (provider && provider !== move) visit(provider, [...path, move])
    }
    ordered.add(move)
  }
  for (const move of moves) visit(move, [])
  return [...ordered]
}

function additionsOf({ pair, source, keys }: Move): string[] {
  return keys.filter((key) => source.definitions.has(key) && !pair.image.definitions.has(key))
}

function removalsOf({ source, keys }: Move): string[] {
  return keys.filter((key) => !source.definitions.has(key))
}

function needsOf({ source, keys }: Move): [key: string, className: string][] {
  return keys.flatMap((key) => {
    const located = source.definitions.get(key)
    return located ? requirementsOf(located).map((name): [string, string] => [key, name]) : []
  })
}

function requirementsOf({ definition, file }: Located): string[] {
  if (definition.selector !== undefined) return file.kind === 'Extension' ? [file.name] : []
  const { superclass, traits } = file.header.properties
  const traitNames = String(traits ?? '').match(/(?<![#\p{L}\p{N}_:])\p{Lu}[\p{L}\p{N}_]*/gu) ?? []
  const isRoot = superclass === undefined || superclass === 'nil'
  return isRoot ? traitNames : [String(superclass), ...traitNames]
}

/** The keys of a class and of all its methods, in whichever package. None if it is not there. */
function classReader(image: SyncedImage): (className: string) => Promise<string[]> {
  const known = new Map<string, string[]>()
  return async (className) => {
    let keys = known.get(className)
    if (!keys) {
      const text = await image.classSource(className)
      const methods = text === undefined ? undefined : parseTonel(text, className).methods
      keys = methods ? [className, ...methods.map(({ key }) => key)] : []
      known.set(className, keys)
    }
    return keys
  }
}

function refuse(message: string): never {
  throw new Problem('conflict', `${message} Nothing was changed.`)
}
