import { type ChildProcess, spawn } from 'node:child_process'
import { type Clock, Timer } from '../../../shared/support/clock.ts'
import { powerShell } from '../../system/desktop/powershell.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/**
 * A command that keeps the computer awake until its standard input ends. The system closes that
 * pipe however the runner ends, `kill -9` included, so none can outlive it.
 */
type Inhibitor = readonly [string, ...string[]]

// The flags are ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which last as long as the thread.
const WINDOWS_SCRIPT = `
$ErrorActionPreference = 'Stop'
Add-Type -Namespace PharoRelay -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
if ([PharoRelay.Power]::SetThreadExecutionState([uint32]2147483649) -eq 0) { exit 1 }
$null = [Console]::In.ReadToEnd()`

/** Time for a turn's last output to reach the relay, and for a queued prompt to start. */
export const LINGER_MS = 10_000

/** Starting a process blocks the runner for some milliseconds, so the prompt is sent first. */
export const DELAY_MS = 250
const RETRY_MS = 10 * 60_000

/** Keeps the computer awake, with one process, while any topic has a turn under way. */
export class KeepAwake {
  readonly #busy = new Set<string>()
  readonly #clock: Clock
  readonly #delay: Timer
  readonly #linger: Timer
  readonly #report: (message: string) => void
  readonly #inhibitors: readonly Inhibitor[]
  #process: ChildProcess | undefined
  #gaveUpAt: number | undefined
  #closed = false

  constructor(
    clock: Clock,
    report: (message: string) => void,
    inhibitors: readonly Inhibitor[] = inhibitorsFor(process.platform),
  ) {
    this.#clock = clock
    this.#delay = new Timer(clock)
    this.#linger = new Timer(clock)
    this.#report = report
    this.#inhibitors = inhibitors
  }

  get isHolding(): boolean {
    return this.#process !== undefined
  }

  feature(topic: Pick<TopicContext, 'id' | 'settings'>): TopicFeature {
    return {
      beforeTurn: async ({ signal }) => {
        if ((await topic.settings()).keepAwake && !signal.aborted) this.#hold(topic.id)
      },
      turnEnded: () => this.#release(topic.id),
      stop: () => this.#release(topic.id),
    }
  }

  close(): void {
    this.#closed = true
    this.#delay.stop()
    this.#linger.stop()
    this.#letSleep()
  }

  #hold(topic: string): void {
    this.#busy.add(topic)
    this.#linger.stop()
    const mayTry = this.#gaveUpAt === undefined || this.#clock.now() - this.#gaveUpAt > RETRY_MS
    if (this.#process || this.#closed || !mayTry) return
    this.#delay.startIfIdle(DELAY_MS, () => this.#start(this.#inhibitors))
  }

  #release(topic: string): void {
    if (this.#busy.delete(topic) && this.#busy.size === 0) {
      this.#linger.restart(LINGER_MS, () => this.#letSleep())
    }
  }

  #start([inhibitor, ...fallbacks]: readonly Inhibitor[]): void {
    if (!inhibitor) return
    const [program, ...args] = inhibitor
    const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true })
    this.#process = child
    const failed = (): void => {
      if (this.#process !== child) return
      this.#process = undefined
      if (fallbacks.length > 0) this.#start(fallbacks)
      else this.#giveUp(program)
    }
    child.on('error', failed).on('exit', failed)
    child.stdin?.on('error', () => {})
  }

  #giveUp(program: string): void {
    const isKnown = this.#gaveUpAt !== undefined
    this.#gaveUpAt = this.#clock.now()
    if (isKnown) return
    const remedy = 'If it never sleeps, set keepAwake to false.'
    this.#report(`Cannot keep this computer awake: ${program} is missing or failed. ${remedy}`)
  }

  #letSleep(): void {
    this.#process?.stdin?.end()
    this.#process = undefined
  }
}

/** In the order to try them. */
function inhibitorsFor(platform: NodeJS.Platform): Inhibitor[] {
  if (platform === 'darwin') return [['caffeinate', '-i', '-s', 'cat']]
  if (platform === 'win32') return [powerShell(WINDOWS_SCRIPT)]
  // Outside a local session, polkit may refuse to block sleep and still allow the rest.
  return ['idle:sleep', 'idle'].map((what) => [
    'systemd-inhibit',
    `--what=${what}`,
    '--who=pharo-relay',
    '--why=An agent is working',
    'cat',
  ])
}
