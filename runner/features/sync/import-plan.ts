// Refuses, before anything is changed, an import that Pharo would load wrongly or only in part.
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { definesClass, parseTonel, protocolOf } from '../../../shared/smalltalk/tonel/index.ts'
import {
  type ClassCode,
  type Code,
  classRef,
  codeOf,
  isClass,
  keyOf,
  type MethodCode,
} from '../../image/code.ts'
import type { Image } from '../../image/types.ts'
import type { Pair } from './compare.ts'
import {
  type ClassesByName,
  classesIn,
  type DefinitionEdit,
  type OrderedLoad,
  orderLoad,
  requirementsOf,
  variableName,
} from './load-order.ts'
import { faultsIn, filePositionOf, type Located, type Side, type Snapshot } from './snapshot.ts'

/** Makes `keys` on one side of a package what they are in `source`. */
export interface Move {
  readonly pair: Pair
  readonly to: Side
  readonly source: Snapshot
  readonly keys: readonly string[]
}

/** A method that an import replaces in `owner`, a package outside the sync. */
interface Override {
  readonly key: string
  readonly owner: string
}

export interface ImportPlan extends OrderedLoad {
  readonly overrides: readonly Override[]
}

interface PlannedEdit extends DefinitionEdit {
  /** Its new version, or the old one of a removal. */
  readonly located: Located
}

const FAULTS_SHOWN = 20
/** Every image has these, and they have no variables to inherit. */
const ROOTS = ['Object', 'ProtoObject']

/** `moves` are all of a transfer's, of which those to the image are planned. */
export async function planImports(
  image: Image,
  moves: readonly Move[],
  ownPackages: readonly string[],
): Promise<ImportPlan> {
  const imports = moves.filter(({ to }) => to === 'image')
  await refuseFaults(image, imports)
  const edits = editsOf(imports)
  const before = await codeAround(image, moves, edits)
  const after = classesIn(before)
  for (const { key, code } of edits) {
    if (!code) after.delete(key)
    else if (isClass(code)) after.set(key, code)
  }
  const overrides = await findOverrides(image, imports, before, ownPackages)
  for (const edit of edits) refuseUnloadable(edit, before, after)
  await refuseRemovals(image, edits, after)
  refuseRedeclaredVariables(edits, after)
  return { ...orderLoad(edits, before, after), overrides }
}

/**
 * The image can hold a definition in one package only. Loading it into one takes it from the
 * other, and the next export would delete it from that one's files.
 */
export function refuseDuplicates(moves: readonly Move[]): void {
  const pairs = [...new Set(moves.map(({ pair }) => pair))]
  const idOf = (pair: Pair, key: string): string => `${pair.name} ${key}`
  const deleted = new Set(
    moves.flatMap(({ pair, to, source, keys }) =>
      keys.flatMap((key) =>
        to === 'files' && !source.definitions.has(key) ? idOf(pair, key) : [],
      ),
    ),
  )
  const faults = moves.flatMap(({ pair, to, source, keys }) =>
    keys.flatMap((key) => {
      const here = pair.files.definitions.get(key)
      // Loading it and deleting its text do the harm. The reverse of each does none.
      if (!here || (to === 'image') !== source.definitions.has(key)) return []
      const twin = pairs
        .find((each) => {
          const stays = to === 'files' || !deleted.has(idOf(each, key))
          return each !== pair && each.files.definitions.has(key) && stays
        })
        ?.files.definitions.get(key)
      if (!twin) return []
      const places = [here, twin].map(placeName).sort().join(' and in ')
      return `${key} is defined in two packages, in ${places}.`
    }),
  )
  if (faults.length === 0) return
  refuse(`${listFaults(faults)}\nKeep one, or leave one of the packages out of the sync.`)
}

async function refuseFaults(image: Image, imports: readonly Move[]): Promise<void> {
  const hasStar = ({ pair, keys }: Move): boolean =>
    keys.some((key) => {
      const definition = pair.files.definitions.get(key)?.definition
      return definition?.selector !== undefined && protocolOf(definition).startsWith('*')
    })
  // Only a protocol with a star can put a method in one of the image's other packages.
  const inImage = imports.some(hasStar) ? await image.packages() : []
  const packages = [...inImage, ...imports.map(({ pair }) => pair.name)]
  const faults = imports.flatMap(({ pair, source, keys }) => {
    // What comes from the image or its history has been accepted by Pharo before.
    const written = keys.filter((key) => source.versionOf(key) === pair.files.versionOf(key))
    return faultsIn(pair.files, written, packages)
  })
  if (faults.length === 0) return
  refuse(listFaults(faults.map(({ file, line, cause }) => `${file}, line ${line}: ${cause}`)))
}

/** A removal from one package and an addition to another are one edit, which keeps the object. */
function editsOf(imports: readonly Move[]): PlannedEdit[] {
  const edits = new Map<string, PlannedEdit>()
  for (const { pair, source, keys } of imports) {
    for (const key of keys) {
      const arriving = source.definitions.get(key)
      const located = arriving ?? pair.image.definitions.get(key)
      if (!located || (!arriving && edits.has(key))) continue
      const { className, classSide, selector } = located.definition
      const code = arriving ? codeOf(located.file, located.definition, pair.name) : null
      const ref = { className, classSide, selector }
      edits.set(key, { key, ref, code, package: pair.name, located })
    }
  }
  return [...edits.values()]
}

/** What the image has of the edited definitions, of all that they need, and of what needs them. */
async function codeAround(
  image: Image,
  moves: readonly Move[],
  edits: readonly DefinitionEdit[],
): Promise<Map<string, Code>> {
  const found = new Map<string, Code>()
  for (const pair of new Set(moves.map((move) => move.pair))) {
    for (const file of pair.image.files.values()) {
      if (definesClass(file)) found.set(file.name, codeOf(file, file.header, pair.name))
    }
  }
  const add = (codes: Iterable<[string, Code]>): void => {
    for (const [key, code] of codes) found.set(key, code)
  }
  add(
    await readCode(
      image,
      edits.map(({ ref }) => ref),
    ),
  )
  const redefined = edits.flatMap(({ key, ref }) => (!ref.selector && found.has(key) ? key : []))
  add((await image.loader.dependents(redefined)).map((code) => [code.name, code]))

  const seen = new Set(ROOTS)
  let names = edits.flatMap(needsOf)
  while (names.length > 0) {
    const fresh = [...new Set(names)].filter((name) => !seen.has(name))
    for (const name of fresh) seen.add(name)
    add(await readCode(image, fresh.filter((name) => !found.has(name)).map(classRef)))
    names = fresh.flatMap((name) => {
      const code = found.get(name)
      return code && isClass(code) ? requirementsOf(code) : []
    })
  }
  return found
}

async function readCode(image: Image, refs: readonly CodeRef[]): Promise<Map<string, Code>> {
  const exact = refs.length > 0 ? await image.loader.read(refs) : new Map<string, Code>()
  if (exact) return exact
  const codes: Code[] = []
  for (const name of new Set(refs.map(({ className }) => className))) {
    codes.push(...(await readClass(image, name)))
  }
  return new Map(codes.map((code) => [keyOf(code), code]))
}

/** A class with all of its methods. Its source does not say which package an extension is in. */
async function readClass(image: Image, name: string): Promise<Code[]> {
  const text = await image.classSource(name)
  if (text === undefined) return []
  const file = parseTonel(text, `${name} in the image`)
  return [file.header, ...file.methods].map((definition) => codeOf(file, definition, ''))
}

function needsOf({ ref, code }: DefinitionEdit): string[] {
  if (!code) return []
  return isClass(code) ? requirementsOf(code) : [ref.className]
}

/** As in Pharo, an extension may replace a method of a package that is not the project's own. */
async function findOverrides(
  image: Image,
  imports: readonly Move[],
  before: ReadonlyMap<string, Code>,
  ownPackages: readonly string[],
): Promise<Override[]> {
  const released = new Set(
    imports.flatMap(({ source, keys }) => keys.filter((key) => !source.definitions.has(key))),
  )
  const overrides: Override[] = []
  for (const { pair, source, keys } of imports) {
    for (const key of keys) {
      const [located, present] = [source.definitions.get(key), before.get(key)]
      if (!located || !present || present.package === pair.name) continue
      if (pair.image.definitions.has(key) || released.has(key)) continue
      const owner = isClass(present) ? undefined : await packageOf(image, present)
      if (owner === pair.name) continue
      // What the files lack comes from the history, and may be the method that was overridden.
      const isRestored = !pair.files.definitions.has(key)
      if (!owner || (ownPackages.includes(owner) && !isRestored)) {
        const cause = `The image has ${key} in another package than ${pair.name}`
        const remedy = 'Rename it, or sync both packages.'
        refuseAt(located, `${cause}, and an import would replace it. ${remedy}`)
      }
      overrides.push({ key, owner })
    }
  }
  return overrides
}

async function packageOf(image: Image, method: MethodCode): Promise<string | undefined> {
  if (method.package) return method.package
  const all = await image.implementors(method.selector)
  return all.find((each) => formatRef(each) === keyOf(method))?.package
}

function refuseUnloadable(
  edit: PlannedEdit,
  before: ReadonlyMap<string, Code>,
  after: ClassesByName,
): void {
  const { key, code, located } = edit
  const missing = needsOf(edit).find((name) => !after.has(name) && !ROOTS.includes(name))
  if (missing) {
    const cause = `${key} needs ${missing}, which the image would not have`
    refuseAt(located, `${cause}. Load or define it first.`)
  }
  if (!code || !isClass(code)) return
  if (superclassesOf(code, after).includes(code)) {
    refuseAt(located, `${key} would inherit from itself. Give it another superclass.`)
  }
  const present = before.get(key)
  if (present && isClass(present) && present.kind !== code.kind) {
    const cause = `Pharo cannot turn the ${present.kind.toLowerCase()} ${key} into another kind`
    refuseAt(located, `${cause}. Remove it in one import, and add it in the next.`)
  }
}

async function refuseRemovals(
  image: Image,
  edits: readonly DefinitionEdit[],
  after: ClassesByName,
): Promise<void> {
  const removed = new Set(edits.flatMap(({ key, code }) => (code ? [] : key)))
  for (const { key, ref, code } of edits) {
    if (code || ref.selector !== undefined) continue
    const stranded = (await readClass(image, key)).map(keyOf).find((each) => !removed.has(each))
    if (stranded) {
      const cause = `Removing ${key} would take ${stranded} of another package with it`
      refuse(`${cause}. Remove that method first, or keep the class.`)
    }
  }
  for (const code of removed.size > 0 ? after.values() : []) {
    const gone = requirementsOf(code).find((name) => removed.has(name))
    if (gone) refuse(`${code.name} still needs ${gone}. Change that first, or keep ${gone}.`)
  }
}

function refuseRedeclaredVariables(edits: readonly PlannedEdit[], after: ClassesByName): void {
  const edited = new Map(edits.flatMap((edit) => (edit.ref.selector ? [] : [[edit.key, edit]])))
  for (const code of edited.size > 0 ? after.values() : []) {
    const chain = [code, ...superclassesOf(code, after)]
    for (const [at, ancestor] of chain.entries()) {
      const variable = at > 0 && sharedVariable(code, ancestor)
      if (!variable) continue
      const culprit = chain.slice(0, at + 1).flatMap(({ name }) => edited.get(name) ?? [])[0]
      if (!culprit) continue
      const cause = `${code.name} declares the variable ${variable}, which it inherits from ${ancestor.name}`
      refuseAt(culprit.located, `${cause}. Remove it from one of the two.`)
    }
  }
}

function sharedVariable(one: ClassCode, other: ClassCode): string | undefined {
  return (['instVars', 'classInstVars'] as const)
    .flatMap((list) => {
      const inherited = other[list].map(variableName)
      return one[list].map(variableName).filter((name) => inherited.includes(name))
    })
    .at(0)
}

/** Nearest first. A circular hierarchy ends where it would repeat. */
function superclassesOf(code: ClassCode, classes: ClassesByName): ClassCode[] {
  const chain: ClassCode[] = []
  let next = classes.get(code.superclass)
  for (; next && !chain.includes(next); next = classes.get(next.superclass)) chain.push(next)
  return chain
}

function listFaults(faults: readonly string[]): string {
  const lines = [...new Set(faults)]
  const more = lines.length - FAULTS_SHOWN
  return [...lines.slice(0, FAULTS_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])].join('\n')
}

function placeName(located: Located): string {
  const { file, line } = filePositionOf(located)
  return `${file}, line ${line}`
}

function refuseAt(located: Located, message: string): never {
  refuse(`${placeName(located)}: ${message}`)
}

function refuse(message: string): never {
  throw new Problem('conflict', `${message} Nothing was changed.`)
}
