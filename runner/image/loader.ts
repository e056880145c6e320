// Reads and loads single definitions, through PharoRelayReader and PharoRelayLoader.
import * as z from 'zod/mini'
import type { Undeclared } from '../../shared/features/sync/load.ts'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { describeError } from '../../shared/protocol/describe-error.ts'
import { ErrorReport } from '../../shared/protocol/error-report.ts'
import type { CodeRef } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { formatRef } from '../../shared/smalltalk/mentions.ts'
import { ClassCode, Code, tonelOfClass } from './code.ts'
import { PackageExports } from './exports.ts'
import { expression } from './expression.ts'
import { SmalltalkError } from './failures.ts'
import { authorTag } from './feed.ts'
import type { Interop } from './interop.ts'
import { sendGuarded, stoppedAfter } from './scripts.ts'
import type { Image, StockImage } from './types.ts'

const READER = '(Smalltalk globals at: #PharoRelayReader)'
const LOADER = '(Smalltalk globals at: #PharoRelayLoader)'

const READ_DEADLINE_MS = 120_000
const LOAD_TIMEOUT_MS = 120_000
const STEP_TIMEOUT_MS = 200

const Codes = z.array(Code)
const Uses = z.array(z.tuple([z.string(), z.string(), z.boolean(), z.string()]))
const Classes = z.array(z.tuple([z.string(), z.string(), z.string()]))
const Reply = z.object({
  stale: z.array(z.string()),
  edited: z.array(z.string()),
  failures: z.array(z.tuple([z.string(), z.string(), z.optional(ErrorReport)])),
  warnings: z.array(z.string()),
})

/** Gives one class or method its new code, or removes it if `code` is null. */
export interface LoadStep {
  readonly key: string
  readonly ref: CodeRef
  readonly code: Code | null
  /** Variables that leave this class for another, and whose values are to go with them. */
  readonly moving?: readonly string[]
}

export interface Load {
  /** The packages that gain something, which need not exist yet. */
  readonly packages: readonly string[]
  readonly steps: readonly LoadStep[]
  /** Class-side methods that take effect by being run, once everything is loaded. */
  readonly initializers: readonly LoadStep[]
}

export interface LoadOutcome {
  /** Keys that had been edited before the load began, so that nothing was loaded. */
  readonly stale: string[]
  /** Keys that were edited during the load, and left alone. */
  readonly edited: Set<string>
  /** Pharo's error, by the key of each step that it stopped. */
  readonly failures: Map<string, string>
  readonly failedInitializers: Map<string, string>
  readonly warnings: string[]
}

export interface ClassEntry {
  readonly name: string
  /** Empty for a trait, and for a class that has none. */
  readonly superclass: string
  readonly package: string
}

export interface Loader {
  /** Every class and trait. Undefined if our package is not loaded. */
  classes(): Promise<ClassEntry[] | undefined>
  /** Needs our package. The selectors that hold `word` in any case, in `packages` or anywhere. */
  selectorsWith(word: string, packages?: readonly string[]): Promise<string[]>
  /** By key, those of `refs` that the image has. Undefined if our package is not loaded. */
  read(refs: readonly CodeRef[]): Promise<Map<string, Code> | undefined>
  /** All subclasses and trait users of these classes. None without our package. */
  dependents(classNames: readonly string[]): Promise<ClassCode[]>
  /** A class stands for its methods and its subclasses'. None are found without our package. */
  undeclared(refs: readonly CodeRef[], packages?: readonly string[]): Promise<Undeclared[]>
  /** Needs our package. `before` is what `read` gave, and nothing that differs from it is replaced. */
  load(load: Load, before: ReadonlyMap<string, Code>): Promise<LoadOutcome>
}

export interface LoaderDeps {
  readonly interop: Interop
  isInstalled(): boolean
  /** Runs a call after any test run or other load has finished. */
  alone<T>(call: () => Promise<T>): Promise<T>
}

export function emptyOutcome(): LoadOutcome {
  const [failures, failedInitializers] = [new Map(), new Map()]
  return { stale: [], edited: new Set(), failures, failedInitializers, warnings: [] }
}

export function loaderOf(deps: LoaderDeps, author?: ChangeAuthor): Loader {
  /** A request that is cut short fails each of its steps. Reading back shows which did load. */
  async function send(
    request: { op: string },
    steps: readonly LoadStep[],
  ): Promise<z.infer<typeof Reply>> {
    const timeoutMs = LOAD_TIMEOUT_MS + STEP_TIMEOUT_MS * steps.length
    const signed = { ...request, timeoutMs, author: author && authorTag(author) }
    const outcome = await sendGuarded(deps.interop, LOADER, signed, Reply)
    if ('value' in outcome) return outcome.value
    const cause = 'error' in outcome ? outcome.error : stoppedAfter(timeoutMs)
    return { stale: [], edited: [], failures: steps.map(({ key }) => [key, cause]), warnings: [] }
  }

  async function load(
    { packages, steps, initializers }: Load,
    before: ReadonlyMap<string, Code>,
  ): Promise<LoadOutcome> {
    const checked = steps.map(({ key, ref, code, moving }) => {
      return { key, ref, code, moving, was: before.get(key) ?? null }
    })
    const request = { op: 'loadDefinitions', packages, steps: checked }
    const { stale, warnings, ...reply } = await send(request, steps)
    const edited = new Set(reply.edited)
    // The stack of a definition that fails shows only Pharo's compiler or class builder.
    const failures = new Map(
      reply.failures.map(([key, cause, report]) => [
        key,
        describeError(cause, { syntax: report?.syntax }),
      ]),
    )
    const outcome = { ...emptyOutcome(), stale, edited, failures, warnings }
    // Each has a request of its own, so that one that never ends does not stop the others.
    for (const step of stale.length > 0 ? [] : initializers) {
      const { key, ref } = step
      if (edited.has(key) || failures.has(key)) continue
      const request = { op: 'runInitializer', key, ref }
      const ran = await send(request, [step])
      warnings.push(...ran.warnings)
      for (const [, cause, report = {}] of ran.failures) {
        outcome.failedInitializers.set(key, describeError(cause, report))
      }
    }
    return outcome
  }

  return {
    async classes() {
      const found = await ask(deps, { op: 'readClasses' }, Classes)
      return found?.map(([name, superclass, home]) => ({ name, superclass, package: home }))
    },
    async selectorsWith(word, packages) {
      const found = await ask(deps, { op: 'readSelectors', word, packages }, z.array(z.string()))
      if (found) return found
      throw new Problem('failed', 'The image could not be searched. Run `pharo-relay doctor`.')
    },
    async read(refs) {
      const found = await ask(deps, { op: 'readDefinitions', refs }, z.array(z.nullable(Code)))
      if (!found) return undefined
      return new Map(refs.flatMap((ref, at) => (found[at] ? [[formatRef(ref), found[at]]] : [])))
    },
    async dependents(classNames) {
      if (classNames.length === 0) return []
      return (await ask(deps, { op: 'readDependents', classNames }, z.array(ClassCode))) ?? []
    },
    async undeclared(refs, packages = []) {
      const uses = (await ask(deps, { op: 'readUndeclared', refs, packages }, Uses)) ?? []
      return uses
        .map(([name, className, classSide, selector]) => {
          return { name, in: formatRef({ className, classSide, selector }) }
        })
        .sort((a, b) => (`${a.in} ${a.name}` < `${b.in} ${b.name}` ? -1 : 1))
    },
    load: (...request) => deps.alone(() => load(...request)),
  }
}

/** Writes Tonel in the runner from the image's sources. It needs our package. */
export function tonelReader(
  deps: LoaderDeps,
  stock: StockImage,
): Pick<Image, 'exportPackage' | 'exportPackages' | 'classSource'> {
  const exports = new PackageExports((request, result) => ask(deps, request, result), stock)
  return {
    exportPackage: (name) => exports.one(name),
    exportPackages: (names) => exports.each(names),
    async classSource(className) {
      const codes = await ask(deps, { op: 'readClass', className }, Codes)
      if (codes === undefined) return stock.classSource(className)
      return codes.length > 0 ? tonelOfClass(className, codes) : undefined
    },
  }
}

/** Undefined if PharoRelayReader is unavailable. The caller then uses the stock routes. */
async function ask<T>(
  { interop, isInstalled }: LoaderDeps,
  request: object,
  result: z.ZodMiniType<T>,
): Promise<T | undefined> {
  if (!isInstalled()) return undefined
  const body = { code: expression(READER, request) }
  try {
    return await interop.call({ route: '/eval', body, result, deadlineMs: READ_DEADLINE_MS })
  } catch (error) {
    // The image has restarted without our package, or an older runner has replaced it.
    if (error instanceof SmalltalkError) return undefined
    throw error
  }
}
