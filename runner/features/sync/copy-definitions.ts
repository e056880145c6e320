import { Problem } from '../../../shared/protocol/problem.ts'
import {
  type Definition,
  definesClass,
  parseTonel,
  putHeader,
  putMethods,
  removeMethods,
  restyle,
  type Style,
  styleOf,
  type TonelFile,
  writeNameOnly,
} from '../../../shared/smalltalk/tonel/index.ts'
import type { PackageFiles } from '../../image/types.ts'
import { type Located, PACKAGE_FILE, type Snapshot } from './snapshot.ts'

/** The files of `target`, with `keys` as `source` has them or lacks them, and all else untouched. */
export function copyDefinitions(
  name: string,
  target: Snapshot,
  source: Snapshot,
  keys: readonly string[],
): PackageFiles {
  const editor = new PackageEditor(name, target)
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
  editor.removeMethods(leaving.filter(isMethod))
  for (const located of leaving.filter((each) => !isMethod(each))) editor.removeClass(located)

  const arriving = keys.flatMap((key) => source.definitions.get(key) ?? [])
  const wanted = new Set(keys)
  const methods: InFile[] = []
  for (const located of arriving) {
    const { definition, file: origin } = located
    const old = target.definitions.get(definition.key)
    const here = old && stays(old, located) ? old : undefined
    if (here?.version === located.version) continue
    const fileName = here?.fileName ?? editor.fileFor(located, wanted)
    if (isMethod(located)) methods.push({ fileName, definition })
    else editor.putHeader(fileName, origin)
  }
  editor.putMethods(methods)
  if (arriving[0]) editor.ensurePackageFile(arriving[0].file)
  return new Map([...editor.files].map(([fileName, { text }]) => [fileName, text]))
}

type InFile = Pick<Located, 'fileName' | 'definition'>

function isMethod({ definition }: Located): boolean {
  return definition.selector !== undefined
}

class PackageEditor {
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

  removeMethods(methods: readonly InFile[]): void {
    for (const [fileName, file, definitions] of this.#byFile(methods)) {
      const keys = definitions.map(({ key }) => key)
      const rest = this.#store(fileName, removeMethods(file, keys))
      if (rest.kind === 'Extension' && rest.methods.length === 0) this.files.delete(fileName)
    }
  }

  removeClass({ fileName, definition }: Located): void {
    const stranded = this.files.get(fileName)?.methods[0]
    if (stranded) {
      const cause = `Removing ${definition.key} would take ${stranded.key} with it`
      throw new Problem('conflict', `${cause}. Remove that method first, or keep the class.`)
    }
    this.files.delete(fileName)
  }

  putMethods(methods: readonly InFile[]): void {
    for (const [fileName, file, definitions] of this.#byFile(methods)) {
      this.#store(fileName, putMethods(file, definitions))
    }
  }

  putHeader(fileName: string, origin: TonelFile): void {
    const file = this.files.get(fileName)
    if (file) this.#store(fileName, putHeader(file, origin))
  }

  /** The file that a new definition belongs in, which is started if there is none. */
  fileFor(located: Located, wanted: ReadonlySet<string>): string {
    const { kind, name } = located.file
    const fits = (file?: TonelFile): boolean => file?.kind === kind && file.name === name
    if (fits(this.files.get(located.fileName))) return located.fileName
    return [...this.files].find(([, file]) => fits(file))?.[0] ?? this.#start(located, wanted)
  }

  ensurePackageFile(origin: TonelFile): void {
    if (this.files.has(PACKAGE_FILE)) return
    const { header } = parseTonel(writeNameOnly('Package', this.#name), PACKAGE_FILE)
    const style = this.#style ?? styleOf(origin)
    this.#store(PACKAGE_FILE, restyle(header, style, 'Package') + style.lineEnd)
  }

  /** A new file has the other side's header, and no methods yet. */
  #start({ definition, file: origin }: Located, wanted: ReadonlySet<string>): string {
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
    this.#store(fileName, restyle(origin.header, style, origin.kind) + style.lineEnd)
    return fileName
  }

  /** Each edit parses its file again, so all the methods of one file are edited at once. */
  *#byFile(methods: readonly InFile[]): Iterable<[string, TonelFile, Definition[]]> {
    const groups = new Map<string, Definition[]>()
    for (const { fileName, definition } of methods) {
      const group = groups.get(fileName) ?? []
      group.push(definition)
      groups.set(fileName, group)
    }
    for (const [fileName, definitions] of groups) {
      const file = this.files.get(fileName)
      if (file) yield [fileName, file, definitions]
    }
  }

  #store(fileName: string, text: string): TonelFile {
    const file = parseTonel(text, fileName, this.#name)
    this.files.set(fileName, file)
    return file
  }
}
