import { signal } from '@preact/signals-core'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { type Clock, Timer } from '../../../shared/support/clock.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { until } from '../../../shared/support/until.ts'
import { openImage } from '../index.ts'
import type { Image } from '../types.ts'
import { copyRunningImage, copySavedImage, forgetLastSave, keepingLastSave } from './files.ts'
import { freePort, launchVm, type RunningVm, requireDesktop } from './launch-vm.ts'
import type { Occupant, RunningLimit } from './running-limit.ts'

/** After its last use, an image is left alone this long, even if another is waiting. */
const GRACE_MS = 10_000
const FROZEN_SECONDS = 60
const CRASHES = { most: 3, withinMs: 60_000 }

export interface PoolDeps {
  readonly clock: Clock
  readonly env: NodeJS.ProcessEnv
  /** Read at each use, so that a change needs no restart. `idleMs` may be Infinity. */
  settings(): { readonly maxRunning: number; readonly idleMs: number }
  /** Brings `settings` up to date, since a start must obey a limit that was set just before it. */
  reloadSettings(): Promise<void>
  report(message: string): void
}

export interface ManagedImageOptions {
  /** For messages. */
  readonly name: string
  readonly vm: string
  readonly file: string
  /** It is never saved, stopped as idle or restarted. Its owner closes it. */
  readonly throwaway?: boolean
}

export interface ManagedState {
  readonly phase: 'stopped' | 'waiting' | 'starting' | 'running' | 'stopping' | 'failed'
  readonly url?: string
  readonly pid?: number
  readonly window?: boolean
  /** What it is waiting for, or why it failed. */
  readonly message?: string
}

export interface Recovery {
  readonly cause: 'crash' | 'freeze'
  /** A sentence that says what happened. */
  readonly message: string
}

type Launch = RunningVm & { readonly window: boolean }

type Deps = PoolDeps & { readonly limit: RunningLimit; onClosed(): void }

/** An image that the runner starts when it is needed, stops when idle, and restarts if it fails. */
export class ManagedImage {
  readonly name: string
  readonly vm: string
  readonly file: string
  /** The same object for every launch. */
  readonly image: Image
  readonly state = signal<ManagedState>({ phase: 'stopped' })
  readonly #deps: Deps
  readonly #occupant: Occupant
  /** Starting, saving, copying and stopping go one at a time. */
  readonly #steps = new Serial()
  readonly #listeners = new Set<(recovery: Recovery) => void>()
  readonly #idleTimer: Timer
  readonly #freezeTimer: Timer
  #running: Launch | undefined
  #starting: Promise<void> | undefined
  /** Aborted to end a start that is still waiting or launching. */
  #starts = new AbortController()
  #lastPort: number | undefined
  #holds = 0
  #idleSince: number | undefined
  #crashes: number[] = []
  /** Told to the listeners once the image answers again. */
  #untold: Recovery | undefined
  #closed = false

  constructor({ name, vm, file, throwaway = false }: ManagedImageOptions, deps: Deps) {
    const { clock, report } = deps
    this.name = name
    this.vm = vm
    this.file = file
    this.#deps = deps
    this.#idleTimer = new Timer(clock)
    this.#freezeTimer = new Timer(clock)
    this.#occupant = {
      name,
      throwaway,
      idleSince: () => this.#idleSince,
      stopIfIdle: () => this.#stopIfIdle(),
    }
    const url = { url: () => this.#running?.url, hold: () => this.hold() }
    this.image = openImage({ url, clock, report })
    this.image.status.subscribe((status) => this.#watchForFreeze(!isAnswering(status)))
  }

  /**
   * Resolves once the image answers, which is at once if it is running. With `window`, one that runs
   * headless is saved and opened again. `signal` ends only this caller's wait.
   */
  async start({
    window = false,
    signal,
  }: {
    window?: boolean
    signal?: AbortSignal
  } = {}): Promise<void> {
    const release = this.hold()
    const started = window ? this.#openWindow() : this.#wake()
    await unlessAborted(started, signal).finally(release)
  }

  /** If the save fails, the image goes on running. One that is frozen cannot save, and is ended. */
  stop({ save = true } = {}): Promise<void> {
    this.#cancelStart()
    return this.#steps.run(async () => {
      if (save) await this.#saveIfAble()
      await this.#end()
    })
  }

  restart({ window }: { window?: boolean } = {}): Promise<void> {
    const { signal } = this.#starts
    return this.#steps.run(() => this.#relaunch(window ?? this.#running?.window ?? false, signal))
  }

  /** One that is not running has nothing unsaved. */
  save(): Promise<void> {
    return this.#running ? this.#steps.run(() => this.#save()) : Promise.resolve()
  }

  /** Copies it with its unsaved work, and gives the copy's file. This does not start it. */
  copyInto(folder: string): Promise<string> {
    if (this.state.peek().phase === 'waiting') return copySavedImage(this.file, folder)
    return this.#steps.run(() =>
      this.#running ? copyRunningImage(this.image, folder) : copySavedImage(this.file, folder),
    )
  }

  /** Keeps it from being stopped as idle, until the result is called. This does not start it. */
  hold(): () => void {
    let isHeld = true
    this.#holds++
    this.#idleSince = undefined
    this.#idleTimer.stop()
    return () => {
      if (!isHeld) return
      isHeld = false
      this.#holds--
      this.#countIdleTime()
    }
  }

  /** Hears that it answers again after a crash or a freeze, as it was when last saved. */
  onRecovered(listener: (recovery: Recovery) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Ends it for good, even in the middle of a start. */
  async close({ save = false } = {}): Promise<void> {
    this.#closed = true
    await this.stop({ save }).catch((error) => {
      this.#deps.report(`The image ${this.name} was stopped unsaved. ${messageOf(error)}`)
      return this.stop({ save: false })
    })
    this.image.close()
    this.#deps.onClosed()
  }

  async #wake(): Promise<void> {
    const { signal } = this.#starts
    if (this.#running?.window === false) {
      // One that has just quit or frozen is about to be restarted, which is worth waiting for.
      await this.image.refresh()
      await until(
        () => this.state.value.phase !== 'running' || isAnswering(this.image.status.value),
      )
    }
    if (!this.#running) await this.#deps.reloadSettings()
    signal.throwIfAborted()
    // Callers share one start, so that a launch that fails is not tried again for each of them.
    this.#starting ??= this.#steps
      .run(() => this.#launch(false, signal))
      .finally(() => {
        if (!signal.aborted) this.#starting = undefined
      })
    return this.#starting
  }

  #cancelStart(): void {
    this.#starts.abort(new Problem('offline', `The image ${this.name} was stopped as it started.`))
    this.#starts = new AbortController()
    this.#starting = undefined
  }

  #openWindow(): Promise<void> {
    const { signal } = this.#starts
    return this.#steps.run(() => (this.#running?.window ? undefined : this.#relaunch(true, signal)))
  }

  async #relaunch(window: boolean, signal: AbortSignal): Promise<void> {
    if (window) requireDesktop(this.#deps.env)
    await this.#saveIfAble()
    await this.#kill()
    await this.#launch(window, signal)
  }

  async #launch(window: boolean, signal: AbortSignal): Promise<void> {
    if (this.#running) return
    const { limit, env, clock } = this.#deps
    try {
      if (this.#closed) throw new Problem('offline', `The image ${this.name} has been closed.`)
      if (this.#untold && this.#occupant.throwaway)
        throw new Problem('failed', this.#untold.message)
      await limit.enter(this.#occupant, signal, (message) => {
        if (this.state.peek().message !== message) this.state.value = { phase: 'waiting', message }
      })
      this.state.value = { phase: 'starting', window }
      // Programs that were given its URL can go on if the port stays the same.
      const port = this.#lastPort && (await freePort(this.#lastPort))
      const vm = await launchVm({ vm: this.vm, file: this.file, env, window, port, clock, signal })
      const running = { ...vm, window }
      this.#running = running
      this.#lastPort = vm.port
      void vm.ended.then((how) => this.#onExit(running, how))
    } catch (error) {
      const wasAsked = signal.aborted || this.#closed
      this.#settle(wasAsked ? { phase: 'stopped' } : { phase: 'failed', message: messageOf(error) })
      throw error
    }
    await Promise.all([this.image.refresh(), forgetLastSave(this.file)])
    this.#showRunning()
    this.#tellOfRecovery()
  }

  #showRunning(): void {
    if (!this.#running) return
    const { url, pid, window } = this.#running
    this.state.value = { phase: 'running', url, pid, window }
    this.#countIdleTime()
  }

  async #save(): Promise<void> {
    if (!this.#running || this.#occupant.throwaway) return
    await keepingLastSave(this.file, () => this.image.save())
  }

  async #saveIfAble(): Promise<void> {
    if (!this.#running) return
    if (isAnswering(await this.image.refresh())) return this.#save()
    this.#untold = this.#recovery('freeze', 'was not answering when it was stopped')
  }

  /** It keeps its place under the limit. */
  async #kill(): Promise<void> {
    const running = this.#running
    if (!running) return
    this.#forgetLaunch()
    await running.stop()
    await this.image.refresh()
  }

  #forgetLaunch(): void {
    this.#running = undefined
    this.#idleSince = undefined
    this.#idleTimer.stop()
    this.#freezeTimer.stop()
    this.state.value = { phase: 'stopping' }
  }

  async #end(state: ManagedState = { phase: 'stopped' }): Promise<void> {
    await this.#kill()
    this.#settle(state)
  }

  #settle(state: ManagedState): void {
    this.state.value = state
    this.#deps.limit.leave(this.#occupant)
  }

  /** A window may be in use without our seeing it, so only a headless image is ever idle. */
  #countIdleTime(): void {
    if (this.#holds > 0 || this.#running?.window !== false || this.#occupant.throwaway) return
    const { clock, limit, settings } = this.#deps
    const since = clock.now()
    const check = (): void => {
      this.#idleSince = since
      if (clock.now() - since >= settings().idleMs) return void this.#stopIfIdle()
      this.#idleTimer.restart(GRACE_MS, check)
      limit.review()
    }
    this.#idleTimer.restart(Math.min(GRACE_MS, settings().idleMs), check)
  }

  #stopIfIdle(): Promise<void> {
    return this.#steps.run(async () => {
      if (this.#idleSince === undefined) return
      this.#idleSince = undefined
      this.#idleTimer.stop()
      try {
        await this.#save()
        if (this.#holds === 0) await this.#end()
      } catch (error) {
        const message = `The image ${this.name} stays running, as it was not saved.`
        this.#deps.report(`${message} ${messageOf(error)}`)
        // It is tried again after another idle period, and is not stopped for others until then.
        this.#idleTimer.restart(this.#deps.settings().idleMs, () => this.#countIdleTime())
      }
    })
  }

  /** A frozen window is left to the person at it, who can interrupt it and lose nothing. */
  #watchForFreeze(isFrozen: boolean): void {
    const running = this.#running
    if (!isFrozen || running?.window !== false) {
      this.#freezeTimer.stop()
      return
    }
    this.#freezeTimer.startIfIdle(FROZEN_SECONDS * 1000, () => {
      this.#recover(running, this.#recovery('freeze', `gave no answer for ${FROZEN_SECONDS} s`))
    })
  }

  #onExit(running: Launch, how: string): void {
    if (this.#running !== running) return
    const recovery = this.#recovery('crash', `quit (its VM ${how})`)
    const wasClosedByUser = running.window && how === 'exited with code 0'
    this.#recover(running, recovery, { restart: !wasClosedByUser })
  }

  #recover(running: RunningVm, recovery: Recovery, { restart = true } = {}): void {
    const { clock, report } = this.#deps
    const { signal } = this.#starts
    this.#forgetLaunch()
    this.#untold = recovery
    this.#crashes = this.#crashes.filter((at) => clock.now() - at < CRASHES.withinMs)
    const keepsFailing = restart && this.#crashes.push(clock.now()) > CRASHES.most
    if (restart) report(recovery.message)
    // Ending the VM does not wait its turn, since a step may be waiting for the frozen image.
    const stopped = running.stop()
    const recovering = this.#steps.run(async () => {
      await stopped
      await this.image.refresh()
      if (this.#running) return
      if (!restart) return this.#settle({ phase: 'stopped' })
      if (!keepsFailing && !this.#occupant.throwaway) return this.#launch(false, signal)
      const log = `Look in PharoDebug.log beside ${this.file}.`
      this.#settle({ phase: 'failed', message: `${recovery.message} ${log}` })
    })
    recovering.catch((error) =>
      report(`The image ${this.name} did not restart. ${messageOf(error)}`),
    )
  }

  #recovery(cause: Recovery['cause'], what: string): Recovery {
    return { cause, message: `The image ${this.name} ${what}.` }
  }

  #tellOfRecovery(): void {
    const recovery = this.#untold
    if (!recovery || !this.#running) return
    this.#untold = undefined
    for (const listener of this.#listeners) listener(recovery)
  }
}
