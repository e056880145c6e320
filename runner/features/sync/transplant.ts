import { Problem } from '../../../shared/protocol/problem.ts'
import {
  parseTonel,
  putDefinition,
  removeDefinition,
  respell,
  type TonelFile,
} from '../../../shared/smalltalk/tonel/index.ts'
import type { PackageFiles } from '../../image/types.ts'
import { definesClass, type Located, PACKAGE_FILE, type Snapshot } from './snapshot.ts'

/** The files of `target`, with `keys` as `source` has them or lacks them, and all else untouched. */
export function transplant(
  name: string,
  target: Snapshot,
  source: Snapshot,
  keys: readonly string[],
): PackageFiles {
  const draft = new Draft(target)
  const leaving = keys.flatMap((key) => {
    const here = target.definitions.get(key)
    return here && here.file.kind !== source.definitions.get(key)?.file.kind ? [here] : []
  })
  for (const located of leaving.filter(isMethod)) draft.removeMethod(located)
  for (const located of leaving.filter((each) => !isMethod(each))) draft.removeClass(located)
  const arriving = keys.flatMap((key) => source.definitions.get(key) ?? [])
  const wanted = new Set(keys)
  for (const located of arriving) draft.put(located, wanted)

  const texts = new Map([...draft.files].map(([fileName, { text }]) => [fileName, text]))
  if (!texts.has(PACKAGE_FILE) && arriving.length > 0) {
    const fallback = `Package { #name : '${name.replaceAll("'", "\\'")}' }\n`
    texts.set(PACKAGE_FILE, source.texts.get(PACKAGE_FILE) ?? fallback)
  }
  return texts
}

function isMethod({ definition }: Located): boolean {
  return definition.selector !== undefined
}

class Draft {
  readonly files: Map<string, TonelFile>
  /** The file whose line ends and Tonel version new files follow. */
  readonly #model: TonelFile | undefined

  constructor(target: Snapshot) {
    this.files = new Map(target.files)
    const all = [...target.files.values()]
    this.#model = all.find(definesClass) ?? all[0]
  }

  removeMethod({ fileName, definition }: Located): void {
    const file = this.files.get(fileName)
    if (!file) return
    const rest = this.#store(fileName, removeDefinition(file, definition.key))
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

  put(located: Located, wanted: ReadonlySet<string>): void {
    const { definition, file: origin } = located
    const [fileName, file] =
      [...this.files].find(([, { kind, name }]) => kind === origin.kind && name === origin.name) ??
      this.#start(located, wanted)
    const present = isMethod(located)
      ? file.methods.find(({ key }) => key === definition.key)
      : file.header
    if (present?.canonical !== definition.canonical) {
      this.#store(fileName, putDefinition(file, definition))
    }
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
    const model = this.#model ?? origin
    const lineEnd = /\r\n?|\n/.exec(model.text)?.[0] ?? '\n'
    const chosen = [origin.header, ...origin.methods.filter(({ key }) => wanted.has(key))]
    const text = chosen.map((each) => respell(each, model) + lineEnd).join(lineEnd)
    return [fileName, this.#store(fileName, text)]
  }

  #store(fileName: string, text: string): TonelFile {
    const file = parseTonel(text, fileName)
    this.files.set(fileName, file)
    return file
  }
}
