import { computed } from '@preact/signals-core'
import type { RunPart } from '../../../shared/features/orchestration/schema.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { Offer, Picker } from '../../../shared/protocol/session.ts'
import { headOf } from '../../../shared/support/text.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { Settings } from '../../settings/index.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import type { Attempt, AttemptOutcome } from './scheduler/deps.ts'
import { TaskTracker } from './task-tracker.ts'

type Choice = Picker['choices'][number]
type Test = (choice: Choice, wanted: string) => boolean

const hasId: Test = ({ id }, wanted) => id.toLowerCase() === wanted
const hasName: Test = ({ name }, wanted) => name.toLowerCase() === wanted
const hasWord: Test = ({ name }, wanted) => name.toLowerCase().split(' ').includes(wanted)

const TESTS = { model: [hasId], mode: [hasName, hasWord, hasId] }
const CHOICES_NAMED = 20

const ALLOW_ALL: Partial<Settings> = {
  aiPermissionWaitTimeoutSeconds: 0,
  aiPermissionTimeoutOption: 'allow_once',
  exportApprovalWaitTimeoutSeconds: 0,
  exportApprovalTimeoutOption: 'allow_once',
}

/** The topic's settings without the auto-approval that its run added. */
export function withoutAllowAll(settings: Record<string, unknown>): Record<string, unknown> {
  const own = Object.entries(settings)
  return Object.fromEntries(
    own.filter(([key, value]) => ALLOW_ALL[key as keyof Settings] !== value),
  )
}

/** Keeps a prompt's entry within a row of the log, whatever its characters. */
const SHOWN_CHARS = 128 * 1024

/** An ordinary topic, as a run uses it: for one attempt at one task. */
export class TaskTopic {
  readonly tracker: TaskTracker
  readonly #topic: TopicContext
  readonly #binding: ImageBinding
  /** The attempt whose mode and model are still to be set. */
  #unpicked: Attempt | undefined

  constructor(topic: TopicContext, binding: ImageBinding) {
    this.#topic = topic
    this.#binding = binding
    this.tracker = new TaskTracker(topic)
  }

  get run(): string | undefined {
    return this.#partOf?.run
  }

  get feature(): TopicFeature {
    const { tracker } = this
    return {
      admit: ({ whole }) => {
        if (whole !== undefined && !tracker.isOpen) throw new Error('The run has stopped.')
      },
      beforeTurn: () => this.#pick(),
      afterTurn: () => tracker.readLongResult(),
      recorded: (entry) => {
        const isTakenOver = entry.kind === 'human' && entry.by && !tracker.isOpen
        if (isTakenOver && this.run) this.#handOver()
        tracker.recorded(entry)
      },
      stop: () => tracker.close({ ok: false, problem: 'Its topic was deleted.', final: true }),
    }
  }

  async create(run: string, attempt: Attempt): Promise<void> {
    const { agent = '', dir, packages = [], approvals } = attempt
    const title = headOf(attempt.title, LIMITS.titleChars)
    const settings = approvals === 'allow' ? ALLOW_ALL : undefined
    this.#topic.alerts.setQuiet(true)
    await this.#topic.create({ title, agent, dir, packages, settings }, { run, shelved: false })
  }

  /** Settles only after the agent has stopped, so that it cannot overlap the next attempt. */
  async perform(attempt: Attempt, signal: AbortSignal): Promise<AttemptOutcome> {
    const topic = this.#topic
    const outcome = this.tracker.open(attempt.goal !== undefined)
    const halt = (): void => {
      postNotice(topic.recorder, 'warning', messageOf(signal.reason))
      this.tracker.halt()
    }
    signal.addEventListener('abort', halt)
    const { vm } = this.#binding.entry
    const isWaiting = computed(
      () => topic.agent.isWaiting.value || vm?.state.value.phase === 'waiting',
    )
    const stopTelling = isWaiting.subscribe(attempt.waiting)
    this.#unpicked = attempt
    this.#begin(attempt, signal).catch((error) => this.#fail(error))
    try {
      return await outcome
    } finally {
      this.#unpicked = undefined
      stopTelling()
      signal.removeEventListener('abort', halt)
      await topic.agent.stop()
    }
  }

  /** Removes the auto-approval when the run ends. */
  retire(shelved: boolean): void {
    const partOf = this.#partOf
    this.#askAgain()
    if (partOf && partOf.shelved !== shelved && !this.#topic.recorder.head.card?.turn) {
      amendCard(this.#topic.recorder, { partOf: { ...partOf, shelved } })
    }
  }

  /** Shows the topic in the list, since its deleted run no longer leads to it. */
  release(): void {
    this.#handOver()
    amendCard(this.#topic.recorder, { partOf: undefined })
  }

  get #partOf(): RunPart | undefined {
    return this.#topic.recorder.head.card?.partOf
  }

  async #begin(attempt: Attempt, signal: AbortSignal): Promise<void> {
    const topic = this.#topic
    const { goal, check } = attempt
    signal.throwIfAborted()
    const whole = goal === undefined ? attempt.prompt : `${attempt.prompt}\n\n${goal}`
    const cut = whole.length > SHOWN_CHARS ? '\n\n[Cut here. The agent got all of it.]' : ''
    await topic.prompt(headOf(whole, SHOWN_CHARS) + cut, {
      whole,
      goal: goal === undefined ? undefined : { check },
      goalText: goal,
    })
  }

  /** Runs inside the first turn, so that it waits for an agent slot and keeps it. */
  async #pick(): Promise<void> {
    const { agent, recorder } = this.#topic
    const attempt = this.#unpicked
    this.#unpicked = undefined
    try {
      for (const picker of ['mode', 'model'] as const) {
        const wanted = attempt?.[picker]
        if (wanted === undefined) continue
        await agent.pick(picker, matchChoice(recorder.head.offer ?? {}, picker, wanted))
      }
    } catch (error) {
      // A choice that the agent does not offer would fail a retry too.
      const final = isProblem(error, 'notFound')
      this.tracker.close({ ok: false, problem: messageOf(error), final })
      throw error
    }
  }

  #fail(error: unknown): void {
    if (!this.tracker.isOpen) return
    const problem = messageOf(error)
    this.tracker.close({ ok: false, problem, final: isProblem(error, 'notFound') })
    postNotice(this.#topic.recorder, 'error', problem)
  }

  /** Makes it an ordinary topic. */
  #handOver(): void {
    const partOf = this.#partOf
    this.#askAgain()
    this.#topic.alerts.setQuiet(false)
    if (partOf?.shelved) amendCard(this.#topic.recorder, { partOf: { ...partOf, shelved: false } })
  }

  #askAgain(): void {
    const { recorder } = this.#topic
    const { settings: own = {} } = recorder.head
    const settings = withoutAllowAll(own)
    if (Object.keys(settings).length < Object.keys(own).length) recorder.setHead({ settings })
  }
}

/**
 * The id of the one choice that matches a plan's word. It never guesses, since runs are unattended.
 */
function matchChoice(offer: Offer, picker: keyof typeof TESTS, wanted: string): string {
  const choices = offer[picker]?.choices ?? []
  if (choices.length === 0) {
    throw new Problem('notFound', `The agent offers no choice of ${picker}. Leave "${picker}" out.`)
  }
  const word = wanted.trim().toLowerCase()
  const matches = TESTS[picker].map((test) => choices.filter((choice) => test(choice, word)))
  const [only] = matches.find(({ length }) => length === 1) ?? []
  if (only) return only.id
  const amount = matches.flat().length > 0 ? 'more than one' : 'no'
  const ids = choices.slice(0, CHOICES_NAMED).map(({ id }) => id)
  throw new Problem(
    'notFound',
    `The agent has ${amount} ${picker} "${wanted}". Choose one of ${ids.join(', ')}.`,
  )
}
