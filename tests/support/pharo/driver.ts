import { filesOf, type Pharo, startPharo, type Tonel } from './index.ts'
import type { ClassOptions, MethodOptions } from './memory.ts'
import { RealPharo } from './real.ts'

/** True under `npm run test:pharo`. */
export const ON_REAL_PHARO = process.env.TEST_IMAGE === 'real'

export interface ImageOptions {
  /** Loaded, and then saved with the image. */
  packages?: Record<string, Tonel>
  /** `package` keeps our Smalltalk package from loading. `eval` also makes every `/eval` fail. */
  without?: 'package' | 'eval'
}

/** The stand-in or a real Pharo. Every edit made here is the human's. */
export interface TestImage {
  readonly url: string
  /** The image's file. */
  readonly path: string
  /** For what only the stand-in can be told, such as a test's outcome. */
  readonly standIn?: Pharo
  /** Makes a package equal some Tonel: one file's text, several, or texts by file name. */
  load(packageName: string, tonel?: Tonel): Promise<void>
  /** Adds or replaces a method, as in `compile('Foo class', 'bar\n\t^ 1')`. */
  compile(owner: string, source: string, options?: Pick<MethodOptions, 'protocol'>): Promise<void>
  /** Takes `Foo>>bar` or `Foo class>>bar`. */
  removeMethod(method: string): Promise<void>
  /** Adds a class, which needs `package`, or changes what `options` names. */
  defineClass(name: string, options: Partial<ClassOptions>): Promise<void>
  removeClass(name: string): Promise<void>
  renameClass(from: string, to: string): Promise<void>
  removePackage(name: string): Promise<void>
  renamePackage(from: string, to: string): Promise<void>
  packages(): Promise<string[]>
  hasClass(name: string): Promise<boolean>
  /** The source of `Foo>>bar`, with `\n` line ends. */
  source(method: string): Promise<string | undefined>
  /** Every method's source in a package, by `Foo>>bar`. */
  methods(packageName: string): Promise<Record<string, string>>
  /** What the stock export writes, by file name. */
  files(packageName: string): Promise<Record<string, string>>
  /** Runs any Smalltalk, whose value must have a JSON form. Only a real Pharo can. */
  evaluate(code: string): Promise<unknown>
  save(): Promise<void>
  /** Quits without saving. */
  quit(): Promise<void>
  /** A new launch from the last save, at the same URL. */
  restart(): Promise<void>
  /** Quits, and deletes the image's folder. */
  stop(): Promise<void>
}

/** Starts a real Pharo under `npm run test:pharo`, and otherwise the stand-in. */
export async function startImage({ packages = {}, without }: ImageOptions = {}) {
  const image: TestImage = ON_REAL_PHARO ? await RealPharo.start(without) : await standIn(without)
  try {
    for (const [name, tonel] of Object.entries(packages)) await image.load(name, filesOf(tonel))
    if (Object.keys(packages).length > 0) await image.save()
  } catch (error) {
    await image.stop()
    throw error
  }
  return image
}

async function standIn(without: ImageOptions['without']): Promise<TestImage> {
  const pharo = await startPharo()
  pharo.memory.isHeadless = true
  pharo.hasFiles = true
  pharo.save()
  pharo.packageFails = without !== undefined
  pharo.evalFails = without === 'eval'
  return {
    url: pharo.url,
    path: pharo.path,
    standIn: pharo,
    load: async (name, tonel) => pharo.load(name, tonel),
    compile: async (owner, source, options) => pharo.compile(owner, source, options),
    removeMethod: async (method) => pharo.removeMethod(method),
    defineClass: async (name, options) => pharo.defineClass(name, options),
    removeClass: async (name) => pharo.removeClass(name),
    renameClass: async (from, to) => pharo.renameClass(from, to),
    removePackage: async (name) => pharo.removePackage(name),
    renamePackage: async (from, to) => pharo.renamePackage(from, to),
    packages: async () => pharo.packages,
    hasClass: async (name) => pharo.hasClass(name),
    source: async (method) => pharo.source(method),
    methods: async (name) => pharo.methods(name),
    files: async (name) => pharo.files(name),
    evaluate: () => Promise.reject(new Error('The stand-in runs no Smalltalk.')),
    save: async () => pharo.save(),
    quit: () => pharo.quit(),
    restart: () => pharo.restart(),
    stop: () => pharo.stop(),
  }
}
