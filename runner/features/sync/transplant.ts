import { Problem } from '../../../shared/protocol/problem.ts'
import {
  definesClass,
  parseTonel,
  putHeader,
  putMethod,
  removeMethod,
  restyle,
  type Style,
  styleOf,
  type TonelFile,
  writeNameOnly,
} from '../../../shared/smalltalk/tonel/index.ts'
import type { PackageFiles } from '../../image/types.ts'
import { type Located, PACKAGE_FILE, type Snapshot } from './snapshot.ts'

/** The files of `target`, with `keys` as `source` has them or lacks them, and all else untouched. */
export function transplant(
  name: string,
  target: Snapshot,
  source: Snapshot,
  keys: readonly string[],
): PackageFiles {
  const draft = new Draft(name, target)
  // A package may keep a method of its own class in an extension file, and it stays there.
  const isOwn = ({ file }: Located): boolean =>
    target.definitions.has(file.name) && source.definitions.has(file.name)
  const stays = (here: Located, there?: Located): boolean =>
    there !== undefined &&
    (here.file.kind === there.file.kind ||
      (isOwn(here) && [here, there].some(({ file }) => file.kind === 'Extension')))
  const leaving = keys.flatMap((key) => {
    const here = target.definitions.get(key)
    return here && !stays(here, source.definitions.get(key)) ? [here] : []
  })
  for (const located of leaving.filter(isMethod)) draft.removeMethod(located)
  for (const located of leaving.filter((each) => !isMethod(each))) draft.removeClass(located)
  const arriving = keys.flatMap((key) => source.definitions.get(key) ?? [])
  const wanted = new Set(keys)
  for (const located of arriving) {
    const here = target.definitions.get(located.definition.key)
    if (!here || !stays(here, located)) draft.add(located, wanted)
    else if (here.version !== located.version) draft.replace(here.fileName, located)
  }
  if (arriving[0]) draft.ensurePackageFile(arriving[0].file)
  return new Map([...draft.files].map(([fileName, { text }]) => [fileName, text]))
}

function isMethod({ definition }: Located): boolean {
  return definition.selector !== undefined
}

class Draft {
  readonly files: Map<string, TonelFile>
  readonly #name: string
  /** What new files follow. Without it, each is like the file that it comes from. */
  readonly #style: Style | undefined

  constructor(name: string, target: Snapshot) {
    this.files = new Map(target.files)
    this.#name = name
    const all = [...target.files.values()]
    const model = all.find(definesClass) ?? all[0]
    this.#style = model ? styleOf(model) : target.neighbours
  }

  removeMethod({ fileName, definition }: Located): void {
    const file = this.files.get(fileName)
    if (!file) return
    const rest = this.#store(fileName, removeMethod(file, definition.key))
    if (rest.kind === 'Extension' && rest.methods.length === 0) this.files.delete(fileName)
  }

  removeClass({ fileName, definition }: Located): void {
    const stranded = this.files.get(fileName)?.methods[0]
    if (stranded) {
      const cause = `Removing ${definition.key} would take ${stranded.key} with it`
      throw new Problem('conflict', `${cause}. Remove that method first, or keep the class.`)
    }
    this.files.delete(fileName)
  }

  replace(fileName: string, located: Located): void {
    const file = this.files.get(fileName)
    if (!file) return
    const { definition, file: origin } = located
    this.#store(fileName, isMethod(located) ? putMethod(file, definition) : putHeader(file, origin))
  }

  add(located: Located, wanted: ReadonlySet<string>): void {
    const { definition, file: origin } = located
    const [fileName, file] =
      [...this.files].find(([, { kind, name }]) => kind === origin.kind && name === origin.name) ??
      this.#start(located, wanted)
    if (isMethod(located) && !file.methods.some(({ key }) => key === definition.key)) {
      this.#store(fileName, putMethod(file, definition))
    }
  }

  ensurePackageFile(origin: TonelFile): void {
    if (this.files.has(PACKAGE_FILE)) return
    const { header } = parseTonel(writeNameOnly('Package', this.#name), PACKAGE_FILE)
    const style = this.#style ?? styleOf(origin)
    this.#store(PACKAGE_FILE, restyle(header, style, 'Package') + style.lineEnd)
  }

  /** A new file is the other side's, less the methods that were not asked for. */
  #start({ definition, file: origin }: Located, wanted: ReadonlySet<string>): [string, TonelFile] {
    if (definesClass(origin) && !wanted.has(origin.header.key)) {
      const cause = `${definition.key} would be left without its class`
      throw new Problem('conflict', `${cause}. Keep ${origin.name} too.`)
    }
    const fileName = `${origin.name}.${origin.kind.toLowerCase()}.st`
    const squatter = this.files.get(fileName)
    if (squatter) {
      const cause = `${fileName} holds ${squatter.name}, so ${origin.name} has nowhere to go`
      throw new Problem('conflict', `${cause}. Rename that file.`)
    }
    const style = this.#style ?? styleOf(origin)
    const chosen = [origin.header, ...origin.methods.filter(({ key }) => wanted.has(key))]
    const text = chosen
      .map((each) => restyle(each, style, origin.kind) + style.lineEnd)
      .join(style.lineEnd)
    return [fileName, this.#store(fileName, text)]
  }

  #store(fileName: string, text: string): TonelFile {
    const file = parseTonel(text, fileName, this.#name)
    this.files.set(fileName, file)
    return file
  }
}
