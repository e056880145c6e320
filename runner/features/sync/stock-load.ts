// Loads through the interop server's own import, which makes a whole package equal what it is
// given. So each import is given the image's latest code, with a few steps applied to it.
import { Problem } from '../../../shared/protocol/problem.ts'
import { writeLoadableMethod } from '../../../shared/smalltalk/tonel/index.ts'
import {
  type ClassCode,
  type Code,
  codeOf,
  isClass,
  isMethod,
  type MethodCode,
  tonelOfPackage,
} from '../../image/code.ts'
import { SmalltalkError } from '../../image/failures.ts'
import { toImageText } from '../../image/line-ends.ts'
import { emptyOutcome, type LoadOutcome } from '../../image/loader.ts'
import type { Image, PackageFiles } from '../../image/types.ts'
import { hasSameSource, type ImportStep, type OrderedLoad } from './load-order.ts'
import { readImage } from './pair-reader.ts'
import type { Snapshot } from './snapshot.ts'

/** Steps that one import can carry. */
interface Batch {
  readonly package: string
  readonly stage: string
  readonly steps: ImportStep[]
}

const INITIALIZER = 'initializer'

const PLACEHOLDER: Omit<ClassCode, 'package'> = {
  kind: 'Class',
  name: 'PharoRelayPlaceholder',
  superclass: 'Object',
  type: 'normal',
  traits: '{}',
  classTraits: '{}',
  instVars: [],
  classVars: [],
  pools: [],
  classInstVars: [],
  tag: '',
  comment: '',
}

export class StockLoad {
  readonly #image: Image
  readonly #before: ReadonlyMap<string, Snapshot>
  readonly #outcome = emptyOutcome()
  readonly #redefined = new Set<string>()
  /** The methods as they were before the load, with their exact sources, by key. */
  readonly #methods = new Map<string, MethodCode>()

  /** `before` has the load's packages. A definition that differs from it is not replaced. */
  constructor(image: Image, before: ReadonlyMap<string, Snapshot>) {
    this.#image = image
    this.#before = before
  }

  async run(load: OrderedLoad): Promise<LoadOutcome> {
    const moves = this.#classMoves(load.steps)
    for (const snapshot of this.#before.values()) await this.#readSources(snapshot)
    const withClass = new Set(load.steps.map(({ code }) => code && isClass(code) && code.package))
    for (const name of load.packages) {
      if (!withClass.has(name) && !this.#before.get(name)?.exists) await this.#createPackage(name)
    }
    for (const batch of batchesOf(moves, load)) await this.#import(batch)
    return this.#outcome
  }

  /**
   * A class that is rebuilt as it moves stays listed in its old package, whose next import would
   * remove it. So it first moves as it is. Monticello always rebuilds a trait, which cannot move.
   */
  #classMoves(steps: readonly ImportStep[]): ImportStep[] {
    return steps.flatMap((step) => {
      const { key, code, moving } = step
      if (!code || !isClass(code) || moving) return []
      const [present] = [...this.#before].flatMap(([name, { definitions }]) => {
        const located = definitions.get(key)
        return located ? codeOf(located.file, located.definition, name) : []
      })
      if (!present || !isClass(present)) return []
      if (code.kind === 'Trait' && present.package !== code.package) {
        const cause = `Without the PharoRelay package, an import cannot move the trait ${key}`
        const remedy = `Move it to ${code.package} in the System Browser. Nothing was changed.`
        throw new Problem('conflict', `${cause}. ${remedy}`)
      }
      if (present.package === code.package && present.tag === code.tag) return []
      return { ...step, code: { ...present, package: code.package, tag: code.tag } }
    })
  }

  /** Pharo's export drops a comment before the selector, which an import would then erase. */
  async #readSources({ name, definitions }: Snapshot): Promise<void> {
    for (const [key, { file, definition }] of definitions) {
      const code = codeOf(file, definition, name)
      if (!isMethod(code)) continue
      const exact = { ...code, source: toImageText((await this.#image.methodSource(code)) ?? '') }
      this.#methods.set(key, hasSameSource(code, exact) ? exact : code)
    }
  }

  /** Only a class creates its package. Without one, extensions go wherever their protocol fits. */
  async #createPackage(name: string): Promise<void> {
    for (const codes of [[{ ...PLACEHOLDER, package: name }], []]) {
      await this.#image.updatePackage(name, async () => tonelOfPackage(name, codes))
    }
  }

  async #import(batch: Batch): Promise<void> {
    const { failures, failedInitializers } = this.#outcome
    try {
      await this.#image.updatePackage(batch.package, () => this.#filesFor(batch))
    } catch (error) {
      if (!(error instanceof SmalltalkError)) throw error
      const causes = batch.stage === INITIALIZER ? failedInitializers : failures
      for (const { key } of batch.steps) causes.set(key, error.description)
    }
    for (const { key, ref } of batch.steps) if (ref.selector === undefined) this.#redefined.add(key)
  }

  async #filesFor({ package: name, steps }: Batch): Promise<PackageFiles> {
    const now = await readImage(this.#image, name)
    const codes = new Map<string, Code>()
    for (const [key, { file, definition }] of now.definitions) {
      const [code, old] = [codeOf(file, definition, name), this.#methods.get(key)]
      codes.set(key, old && hasSameSource(code, old) ? { ...code, source: old.source } : code)
    }
    refuseStrayClasses(name, codes.values())
    for (const step of steps) {
      const { key, code } = step
      const obstacle = obstacleTo(step, codes)
      if (this.#isEdited(step, now, codes.get(key))) this.#outcome.edited.add(key)
      else if (obstacle) this.#outcome.failures.set(key, obstacle)
      else if (code) codes.set(key, code)
      else codes.delete(key)
    }
    return tonelOfPackage(name, codes.values(), writeLoadableMethod)
  }

  #isEdited(
    { key, ref, package: name }: ImportStep,
    now: Snapshot,
    present: Code | undefined,
  ): boolean {
    if (!this.#redefined.has(ref.className)) {
      return now.versionOf(key) !== this.#before.get(name)?.versionOf(key)
    }
    // Defining a class moves its methods, and may write `initialize` for a special slot.
    if (!present || isClass(present) || ref.selector === 'initialize') return false
    return !hasSameSource(present, this.#methods.get(key))
  }
}

/**
 * Classes and methods go separately, so that every class is there before any method. Monticello
 * stops at the first initializer that fails, so each of those has an import to itself.
 */
function batchesOf(moves: readonly ImportStep[], { steps, initializers }: OrderedLoad): Batch[] {
  const batches: Batch[] = []
  const add = (step: ImportStep, stage: string): void => {
    const last = batches.at(-1)
    const fits = last?.package === step.package && last.stage === stage && stage !== INITIALIZER
    if (fits) last.steps.push(step)
    else batches.push({ package: step.package, stage, steps: [step] })
  }
  const later = new Set(initializers.map(({ key }) => key))
  for (const step of moves) add(step, 'moves')
  for (const step of steps) if (!later.has(step.key)) add(step, stageOf(step))
  for (const step of initializers) add(step, INITIALIZER)
  return batches
}

function stageOf({ ref, code, moving }: ImportStep): string {
  if (moving) return 'variables'
  return code && ref.selector === undefined ? 'classes' : 'methods and removals'
}

/** An import of the package that still lists such a class would take it for its own. */
function refuseStrayClasses(name: string, codes: Iterable<Code>): void {
  const stray = [...codes].filter(isClass).find((code) => code.package !== name)
  if (!stray) return
  const cause = `Pharo lists ${stray.name} in ${name} as well as in ${stray.package}`
  const remedy = `Move it to ${name} and back in the System Browser, and import again.`
  throw new Problem('conflict', `${cause}, so ${name} was not imported. ${remedy}`)
}

function obstacleTo(
  { key, code }: ImportStep,
  codes: ReadonlyMap<string, Code>,
): string | undefined {
  if (code) {
    const needsOwnClass = isMethod(code) && !code.protocol.startsWith('*')
    return needsOwnClass && !codes.has(code.className) ? 'Its class did not load' : undefined
  }
  const present = codes.get(key)
  if (!present || !isClass(present)) return undefined
  const [method] = [...codes].find(([, each]) => isMethod(each) && each.className === key) ?? []
  return method && `${method} still needs it`
}
