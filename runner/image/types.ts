import type { ReadonlySignal } from '@preact/signals-core'
import type { ObjectPage, ObjectRef } from '../../shared/features/inspector/objects.ts'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import type {
  CodeRef,
  Evaluation,
  ImageStatus,
  TestReport,
  TestTarget,
} from '../../shared/protocol/image.ts'
import type { Bytes } from '../../shared/support/bytes.ts'
import type { Ask } from './ask.ts'
import type { Connection } from './connection.ts'
import type { Debuggers } from './debuggers.ts'
import type { Loader } from './loader.ts'

/** A package's Tonel files by name, such as `Foo.class.st`. */
export type PackageFiles = ReadonlyMap<string, string>

export type FoundMethod = Required<CodeRef> & { readonly package: string }

/** A hint that something changed. What changed is always found by exporting and comparing. */
export interface ImageChange {
  /**
   * Undefined if any package may have changed: events were missed, or the image is being polled.
   */
  readonly packages?: readonly string[]
  /** `relay` is our own imports and evaluations; `client`, other users of the interop server. */
  readonly by: 'human' | 'relay' | 'client' | 'unknown'
}

/** A debugger window in the image. `window` is our id for it. */
export interface OpenedDebugger {
  readonly window: string
  readonly reason: string
}

/** Who last changed each definition, by `Foo` or `Foo>>bar`. */
export type Authors = ReadonlyMap<string, ChangeAuthor>

export interface EvaluationLimits {
  readonly timeoutSeconds?: number
  readonly outputChars?: number
  /** Keeps the result under this name for the inspector, where our package is loaded. */
  readonly handle?: string
  /** An error leaves the process suspended, for our debugger. */
  readonly debug?: boolean
  /** Whose debugger that is. By default, the author's. */
  readonly topic?: string
}

export interface TestOptions {
  /** A target that names one test stays suspended if it fails. */
  readonly debug?: boolean
}

interface NewClass {
  readonly className: string
  readonly superclassName: string
  readonly packageName: string
  readonly tag?: string
  readonly slots?: readonly string[]
  readonly classSlots?: readonly string[]
}

/** What the interop server's own routes can do. All of it works with `/eval` failing. */
export interface StockImage {
  packages(): Promise<string[]>
  /** Includes the classes that the package only extends. */
  classesOf(packageName: string): Promise<string[]>
  extendedClassesOf(packageName: string): Promise<string[]>
  methodsOf(packageName: string): Promise<Required<CodeRef>[]>
  /** Tonel, with other packages' extension methods too. Undefined if there is no such class. */
  classSource(className: string): Promise<string | undefined>
  classComment(className: string): Promise<string | undefined>
  /** Plain source with `\n` line ends. Undefined unless that very class has the method. */
  methodSource(method: Required<CodeRef>): Promise<string | undefined>
  namesLike(kind: 'classes' | 'traits' | 'methods', prefix: string): Promise<string[]>
  implementors(selector: string): Promise<FoundMethod[]>
  senders(selector: string): Promise<FoundMethod[]>
  referencesTo(className: string): Promise<FoundMethod[]>
  /** Through a scratch folder. Undefined if the image has no such package. */
  exportPackage(packageName: string): Promise<PackageFiles | undefined>
  /** Makes the package equal `files`, removing what they lack. It is not atomic. */
  importPackage(packageName: string, files: PackageFiles): Promise<void>
  installProject(name: string, repositoryUrl: string, groups?: string): Promise<string>
  runTests(target: TestTarget): Promise<TestReport>
  /** The whole Pharo world as a PNG. */
  screenshot(): Promise<Bytes>
  /** The server's description of what is on screen. */
  describeScreen(target: 'world' | 'spec' | 'roassal'): Promise<unknown>
}

/** The objects that the built-in agent's evaluations left. One that is gone is `notFound`. */
export interface KeptObjects {
  /** Has no effect: it runs none of the objects' own code. */
  slots(object: ObjectRef, offset: number): Promise<ObjectPage>
  print(object: ObjectRef): Promise<string>
  openInspector(object: ObjectRef): Promise<void>
}

/**
 * A Pharo image. Every call has a deadline, imports and test runs go one at a time, and failures
 * are Problems that give the remedy.
 */
export interface Image extends StockImage {
  readonly status: ReadonlySignal<ImageStatus>
  /** The mention last picked with "Ask agent" in the System Browser or a debugger. */
  readonly asked: ReadonlySignal<{ id: string; mention: string } | undefined>
  /** The last to have opened while the runner was listening. */
  readonly openedDebugger: ReadonlySignal<OpenedDebugger | undefined>
  readonly objects: KeptObjects
  readonly loader: Loader
  readonly ask: Ask
  readonly connection: Connection
  /** Those of the topic that it was last taken `within` or `as`. */
  readonly debuggers: Debuggers
  /** The same image, with that topic's debuggers. */
  within(topic: string): Image
  /** Hears whose debuggers a call may have changed, where that is known. Returns what ends that. */
  onDebuggerChange(listener: (topic?: string) => void): () => void
  /** As `exportPackage` for each, but one request finds all that have not changed. */
  exportPackages(names: readonly string[]): AsyncIterable<[string, PackageFiles | undefined]>
  /** Checks the image now, so that `status.launch` is current. */
  refresh(): Promise<ImageStatus>
  /** The same image, with `author` recorded as the author of its changes. */
  as(author: ChangeAuthor): Image
  /** Empty without our package. It covers only changes made since the package was loaded. */
  authors(): Promise<Authors>
  /** Returns the function that ends the subscription. */
  onChange(listener: (change: ImageChange) => void): () => void
  /** Imports `PharoRelay-<part>`, unless the image has this version of it unchanged. */
  loadOurPackage(part: string): Promise<void>
  /**
   * Calls `makeFiles` after any test run has finished, so that the imported files are up to date.
   */
  updatePackage(packageName: string, makeFiles: () => Promise<PackageFiles>): Promise<void>
  /** An error in `source` is a result, not a rejection. Never opens a debugger. */
  evaluate(source: string, limits?: EvaluationLimits, signal?: AbortSignal): Promise<Evaluation>
  /** Aborting stops the tests, and rejects once they have stopped. With no `/eval`, they go on. */
  runTests(target: TestTarget, signal?: AbortSignal, options?: TestOptions): Promise<TestReport>
  compileMethod(
    method: Omit<CodeRef, 'selector'> & { source: string; protocol?: string },
  ): Promise<string>
  createClass(definition: NewClass): Promise<void>
  /** False if it was already there. */
  createPackage(packageName: string): Promise<boolean>
  openBrowser(ref: CodeRef): Promise<void>
  save(): Promise<void>
  /** Writes the image as it is now to `file`, with its changes. Its own files stay as they are. */
  copyTo(file: string): Promise<void>
  close(): void
}
