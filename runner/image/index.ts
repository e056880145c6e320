import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import type { TestReport, TestTarget } from '../../shared/protocol/image.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { Slots } from '../../shared/support/slots.ts'
import { askerOf } from './ask.ts'
import { connectionOf } from './connection.ts'
import { ImageDebuggers } from './debuggers.ts'
import { evaluate } from './evaluate.ts'
import { SmalltalkError } from './failures.ts'
import { ChangeFeed } from './feed.ts'
import { type Address, Interop } from './interop.ts'
import { toImageText } from './line-ends.ts'
import { loaderOf, tonelReader } from './loader.ts'
import { Monitor } from './monitor.ts'
import { keptObjects } from './objects.ts'
import { loadOurPackage } from './our-packages.ts'
import { plainName } from './package-files.ts'
import { NoEvaluation, Scripts, valueOrThrow } from './scripts.ts'
import { stockImage } from './stock.ts'
import { reportOf, TESTS_DEADLINE_MS } from './test-report.ts'
import type { Image, ImageChange } from './types.ts'

const SAVE_DEADLINE_MS = 120_000

export interface ImageOptions {
  /** Without it the image is always `gone`, and nothing is sent anywhere. */
  readonly url: Address
  readonly clock: Clock
  report(message: string): void
}

/** Connects to the image at `url`, now or whenever one appears there. */
export function openImage({ url, clock, report }: ImageOptions): Image {
  const listeners = new Set<(change: ImageChange) => void>()
  const notify = (change: ImageChange): void => {
    for (const listener of listeners) {
      try {
        listener(change)
      } catch (error) {
        report(`A change in the image was not handled: ${messageOf(error)}`)
      }
    }
  }

  const longCalls = new Slots(1)
  let busy = false
  const alone = <T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> =>
    longCalls.run(() => {
      busy = true
      return call().finally(() => {
        busy = false
      })
    }, signal)

  const interop = new Interop(url, clock)
  const stock = stockImage(interop)
  const feed = new ChangeFeed(interop, notify)
  const scriptsOf = (author?: ChangeAuthor): Scripts =>
    new Scripts(interop, () => feed.isLive, author)
  const isBusy = (): boolean => busy
  const monitor = new Monitor({
    interop,
    stock,
    scripts: scriptsOf(),
    feed,
    clock,
    isBusy,
    notify,
    report,
  })

  /** Our script adds each failure's message, and a halt in a test opens no debugger. */
  async function runTests(
    scripts: Scripts,
    target: TestTarget,
    signal?: AbortSignal,
  ): Promise<TestReport> {
    try {
      const outcome = await scripts.attempt('runTests', target, TESTS_DEADLINE_MS, signal)
      return reportOf(valueOrThrow(outcome, TESTS_DEADLINE_MS), outcome.output)
    } catch (error) {
      if (error instanceof NoEvaluation) return stock.runTests(target)
      throw error instanceof SmalltalkError && signal?.aborted ? signal.reason : error
    }
  }

  const importPackage: Image['importPackage'] = (name, files) =>
    alone(() => feed.asOwnChange(name, () => stock.importPackage(name, files)))

  const loading = { interop, isInstalled: () => feed.isLive, alone }
  const reader = tonelReader(loading, stock)
  const debuggers = new ImageDebuggers(interop, clock)

  const imageFor = (author?: ChangeAuthor, topic = '', scripts = scriptsOf(author)): Image => ({
    ...stock,
    ...reader,
    loader: loaderOf(loading, author),
    ask: askerOf(interop, author),
    connection: connectionOf(interop, clock),
    as: (other) => imageFor(other, other.kind === 'topic' ? other.id : topic),
    within: (other) => imageFor(author, other),
    debuggers: debuggers.of(topic, author),
    onDebuggerChange: (listener) => debuggers.onChange(listener),
    authors: () => feed.authors(),
    status: monitor.status,
    asked: feed.asked,
    openedDebugger: feed.openedDebugger,
    objects: keptObjects(interop),
    refresh: () => monitor.refresh(),
    onChange(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    importPackage,
    loadOurPackage: (part) => loadOurPackage(interop, { importPackage }, part),
    updatePackage: (name, makeFiles) =>
      alone(() => feed.asOwnChange(name, async () => stock.importPackage(name, await makeFiles()))),
    installProject: (...project) => alone(() => stock.installProject(...project)),
    runTests(target, signal, { debug } = {}) {
      const more = debug && 'selector' in target ? { debug, topic } : {}
      const running = alone(() => runTests(scripts, { ...target, ...more }, signal), signal)
      // A run also drops the untouched debuggers of its tests, whoever they belong to.
      return running.finally(() => debuggers.changed(more.topic))
    },
    async evaluate(source, limits, signal) {
      const result = await evaluate(scripts, source, { ...limits, topic }, signal)
      if (result.debugger) debuggers.changed(topic)
      return result
    },
    compileMethod: (method) =>
      scripts.run('compileMethod', { ...method, source: toImageText(method.source) }),
    async createClass({ slots = [], classSlots = [], ...definition }) {
      plainName(definition.packageName)
      await scripts.run('createClass', { ...definition, slots, classSlots })
    },
    createPackage: async (name) => scripts.run('createPackage', { packageName: plainName(name) }),
    async openBrowser(ref) {
      await scripts.run('openBrowser', ref)
    },
    async save() {
      await alone(() => scripts.run('save', {}, SAVE_DEADLINE_MS))
    },
    async copyTo(file) {
      await alone(() => scripts.run('copy', { file }, SAVE_DEADLINE_MS))
    },
    close() {
      monitor.close()
      interop.close()
      listeners.clear()
    },
  })
  return imageFor()
}
