import { signal } from '@preact/signals-core'
import { type ImageStatus, isAnswering } from '../../shared/protocol/image.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import { Serial } from '../../shared/support/serial.ts'
import { NoReply } from './failures.ts'
import type { ChangeFeed } from './feed.ts'
import type { Interop } from './interop.ts'
import { launchOf } from './launch.ts'
import { loadOurPackage } from './our-packages.ts'
import type { Scripts } from './scripts.ts'
import type { ImageChange, StockImage } from './types.ts'

const LOOK_EVERY_MS = 3000
const RETRY_PACKAGE_MS = 30_000
const SHOW_RESTART_MS = 60_000

export interface MonitorDeps {
  readonly interop: Interop
  readonly stock: StockImage
  readonly scripts: Scripts
  readonly feed: ChangeFeed
  readonly clock: Clock
  /** Whether one of our long calls is running. The image answers nothing else meanwhile. */
  isBusy(): boolean
  notify(change: ImageChange): void
  report(message: string): void
}

interface Launch {
  readonly id: string
  readonly restartedUntil: number
  facts: Pick<ImageStatus, 'path' | 'version' | 'packageProblem'>
  /** An import that fails may open a debugger, so each launch gets one try. */
  imported?: Promise<void>
  retryAt: number
}

/** Tracks the image's status, and loads our package into each launch. */
export class Monitor {
  readonly status
  readonly #deps: MonitorDeps
  readonly #timer: Timer
  readonly #looks = new Serial()
  #nextLook: Promise<ImageStatus> | undefined
  #launch: Launch | undefined
  #closed = false

  constructor(deps: MonitorDeps) {
    this.#deps = deps
    this.#timer = new Timer(deps.clock)
    this.status = signal<ImageStatus>({ url: deps.interop.url ?? 'none', state: 'gone' })
    void this.#tick()
  }

  /** Callers share a check that has not started yet, so the result is never older than the call. */
  refresh(): Promise<ImageStatus> {
    this.#nextLook ??= this.#looks.run(async () => {
      this.#nextLook = undefined
      await this.#look()
      return this.status.peek()
    })
    return this.#nextLook
  }

  close(): void {
    this.#closed = true
    this.#timer.stop()
    this.#deps.feed.stop()
  }

  async #tick(): Promise<void> {
    const { feed, notify } = this.#deps
    const status = await this.refresh()
    if (this.#closed) return
    if (isAnswering(status) && !feed.isLive) notify({ by: 'unknown' })
    this.#timer.restart(LOOK_EVERY_MS, () => void this.#tick())
  }

  async #look(): Promise<void> {
    const { interop, feed, clock, notify, isBusy } = this.#deps
    try {
      const launch = this.#launchNamed(await launchOf(interop))
      const connects = !feed.isLive && clock.now() >= launch.retryAt
      if (connects) await this.#connect(launch)
      const state = clock.now() < launch.restartedUntil ? 'restarted' : 'running'
      this.#publish({ state, launch: launch.id, ...launch.facts })
      // Nobody was listening until now, so anything may have changed.
      if (connects && feed.isLive) notify({ by: 'unknown' })
    } catch (error) {
      const state = error instanceof NoReply ? error.state : 'gone'
      if (state === 'gone') this.#publish({ state })
      else if (!isBusy()) this.#publish({ ...this.status.peek(), state })
    }
  }

  #launchNamed(id: string): Launch {
    if (this.#launch?.id === id) return this.#launch
    this.#deps.feed.stop()
    const restartedUntil = this.#launch ? this.#deps.clock.now() + SHOW_RESTART_MS : 0
    this.#launch = { id, restartedUntil, facts: {}, retryAt: 0 }
    return this.#launch
  }

  async #connect(launch: Launch): Promise<void> {
    const { scripts, feed, clock, report } = this.#deps
    const known = launch.facts.packageProblem
    try {
      const { path, version, hasBrowser } = await scripts.run('describe')
      launch.facts = { path, version }
      launch.imported ??= this.#install(hasBrowser)
      await launch.imported
      await feed.start(launch.id, () => {
        launch.retryAt = clock.now() + (this.status.peek().state === 'frozen' ? 0 : LOOK_EVERY_MS)
        void this.refresh()
      })
    } catch (error) {
      if (error instanceof NoReply && error.state === 'gone') {
        launch.imported = undefined
        throw error
      }
      const packageProblem = messageOf(error)
      launch.facts = { ...launch.facts, packageProblem }
      launch.retryAt = clock.now() + RETRY_PACKAGE_MS
      if (packageProblem === known) return
      report(`The PharoRelay package is not loaded, so the image is polled. ${packageProblem}`)
    }
  }

  async #install(hasBrowser: boolean): Promise<void> {
    const { interop, stock, report } = this.#deps
    await loadOurPackage(interop, stock, 'Core')
    if (!hasBrowser) return
    await loadOurPackage(interop, stock, 'Browser').catch((error) =>
      report(`"Ask agent" is not in the System Browser. ${messageOf(error)}`),
    )
  }

  #publish(news: Omit<ImageStatus, 'url'>): void {
    const old = this.status.peek()
    const status = { url: this.#deps.interop.url ?? 'none', ...news }
    if (!this.#closed && JSON.stringify(status) !== JSON.stringify(old)) this.status.value = status
  }
}
