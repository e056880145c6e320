import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { createAgents } from '../../../runner/agents/index.ts'
import type { AgentEvents, RunningAgent, ToolCall } from '../../../runner/agents/types.ts'
import type { Offer, Usage } from '../../../shared/protocol/session.ts'
import type { Env } from '../../support/processes.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'

/** The agent layer on a scratch root, with all that it reports written down. Ends with the test. */
export class Bench {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'agents-')))
  readonly dir = join(this.root, 'topic')
  /** One line an event, in order. */
  readonly log: string[] = []
  readonly calls = new Map<string, ToolCall>()
  readonly questions: {
    call: ToolCall
    kinds: Record<string, string>
    answer(id?: string): void
  }[] = []
  /** The tasks that wait on the clock, which only the test runs. */
  readonly timers = new Set<() => void>()
  readonly agents = createAgents({
    root: this.root,
    clock: {
      now: () => 0,
      after: (_ms, task) => {
        this.timers.add(task)
        return () => this.timers.delete(task)
      },
    },
  })
  readonly offers: Offer[] = []
  readonly usages: Usage[] = []
  said = ''
  session!: RunningAgent
  #turn = new AbortController()

  readonly #events: AgentEvents = {
    text: (kind, text) => {
      this.log.push(`${kind} ${text}`)
      if (kind === 'agent') this.said += text
    },
    messageEnded: () => this.log.push('messageEnded'),
    tool: (call) => {
      this.log.push(`tool ${call.title} ${call.status}`)
      this.calls.set(call.id, call)
    },
    plan: (steps) => this.log.push(`plan ${steps.map((step) => `${step.text}:${step.status}`)}`),
    notice: (level, text) => this.log.push(`${level} ${text}`),
    ask: (call, options) => {
      this.log.push(`ask ${call.title}`)
      const kinds = Object.fromEntries(options.map(({ kind, id }) => [kind, id]))
      return new Promise((answer) => this.questions.push({ call, kinds, answer }))
    },
    offered: (offer) => this.offers.push(offer),
    used: (usage) => this.usages.push(usage),
    exited: (detail) => this.log.push(`exited ${detail}`),
  }

  constructor(codingAgents: unknown[] = [scripted]) {
    mkdirSync(this.dir)
    writeFileSync(join(this.root, 'ab-settings.json'), JSON.stringify({ codingAgents }))
    onTestFinished(async () => {
      await this.session?.stop()
      vi.unstubAllEnvs()
      rmSync(this.root, { recursive: true, force: true })
    })
  }

  /** Makes `env` the whole environment that agents inherit. */
  useEnv(env: Env) {
    for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name])
    return this
  }

  async start(agent = 'scripted', signal = new AbortController().signal, resume?: string) {
    this.session = await this.agents.start({ agent, dir: this.dir, resume }, this.#events, signal)
    return this
  }

  prompt(prompt: string | Step[]) {
    this.#turn = new AbortController()
    this.said = ''
    const text = typeof prompt === 'string' ? prompt : script(prompt)
    return this.session.prompt([{ type: 'text', text }], this.#turn.signal)
  }

  cancel() {
    this.#turn.abort()
  }

  async question(index = 0) {
    await expect.poll(() => this.questions[index]).toBeDefined()
    return this.questions[index]
  }

  async expireTimers() {
    await expect.poll(() => this.timers.size).toBeGreaterThan(0)
    for (const task of this.timers) task()
  }

  async pidIn(file: string) {
    const path = join(this.dir, file)
    await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toBeTruthy()
    return Number(readFileSync(path, 'utf8'))
  }
}

/** A zombie has ended, though a container may never reap it. */
export function isRunning(pid: number) {
  try {
    if (process.platform === 'linux')
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    return !execFileSync('ps', ['-o', 'state=', '-p', String(pid)]).includes('Z')
  } catch {
    return false
  }
}
