import type { Content } from '../../shared/protocol/content.ts'
import type {
  Approval,
  ApprovalOption,
  FormValues,
  Verdict,
} from '../../shared/protocol/entries.ts'
import type { Author } from '../../shared/protocol/primitives.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { StatusEvent } from '../../shared/protocol/status.ts'
import type { CancelTimer, Clock } from '../../shared/support/clock.ts'
import { excerpt } from '../../shared/support/text.ts'
import { type Choice, optionFor } from '../../shared/transcript/answers.ts'
import { type FullDetails, fitDetails } from './bodies.ts'
import { amendCard } from './card.ts'
import type { Recorder } from './channel/recorder.ts'
import { postNotice } from './notices.ts'

export const AGENT_SOURCE = 'agent'

export interface Question extends FullDetails {
  readonly source: string
  readonly title: string
  readonly options: readonly ApprovalOption[]
  readonly inRow?: Approval['inRow']
  readonly question?: Approval['question']
  /** Takes the values of a form. Throws if they do not fit it, and the question stays open. */
  readonly fillIn?: (values: FormValues) => FilledForm
  /** What happens if nobody answers. With no such option, the question closes unanswered. */
  readonly timeout?: { readonly seconds: number; readonly option: ApprovalOption | undefined }
}

/** The answer to a form: in brief as an option's label, and in full. */
export interface FilledForm {
  readonly option: ApprovalOption
  readonly text: string
}

interface Asker extends Pick<Question, 'fillIn'> {
  resolve(verdict: Verdict): void
  cancelTimeout: CancelTimer | undefined
}

/** Keeps the head's list of approvals well under the size of a row. */
const MAX_OPEN = 12
const MAX_WAITING = 500
export const TITLE_CHARS = 300
const MAX_OPTIONS = 20
const OPTION_ID_CHARS = 1000

function withShortLabel(option: ApprovalOption): ApprovalOption {
  return { ...option, label: excerpt(option.label, TITLE_CHARS) }
}

/** The transcript keeps a question as text, without its form or its note for older devices. */
function closedForm({ question, ...approval }: Approval): Approval {
  return question ? { ...approval, input: undefined } : approval
}

/**
 * A topic's open questions. They are kept in the head, so every device sees them, and a runner that
 * restarts can close them.
 */
export class Approvals {
  readonly #recorder: Recorder
  readonly #clock: Clock
  readonly #askers = new Map<string, Asker>()
  /** Questions that wait for room among the open ones. */
  #waiting: { question: Question; resolve: Asker['resolve'] }[] = []
  #closings = 0

  constructor(recorder: Recorder, clock: Clock) {
    this.#recorder = recorder
    this.#clock = clock
  }

  /** Goes up each time that the agent's questions are all closed. */
  get closings(): number {
    return this.#closings
  }

  /** Aborting `withdrawal` closes the question unanswered. */
  ask(question: Question, withdrawal?: AbortSignal): Promise<Verdict> {
    const excess = this.#excessOf(question)
    if (excess) {
      const title = excerpt(question.title, TITLE_CHARS)
      const text = `"${title}" was not allowed: ${excess}. Ask the agent to try another way.`
      postNotice(this.#recorder, 'warning', text)
      return Promise.resolve({ reason: 'cancelled' })
    }
    return new Promise((resolve) => {
      withdrawal?.addEventListener('abort', () => this.#withdraw(resolve))
      this.#waiting.push({ question, resolve })
      this.#showWaiting()
      this.#recorder.flush()
    })
  }

  /** The first answer closes the approval, so any later one is refused. */
  answer(id: string, optionId: string, by: Author, values?: FormValues): void {
    const approval = this.#open.find((each) => each.id === id)
    if (!approval)
      throw new Problem('conflict', 'That approval has already been answered or closed.')
    const filled = values && this.#askers.get(id)?.fillIn?.(values)
    const option = filled?.option ?? approval.options.find((each) => each.id === optionId)
    if (option?.id !== optionId)
      throw new Problem('invalid', 'That approval has no such option. Pick one of its own.')
    const verdict: Verdict = { reason: 'answered', option: withShortLabel(option), by }
    if (filled) {
      const content: Content[] = [
        ...approval.content,
        { type: 'text', body: { text: filled.text } },
      ]
      this.#close({ ...approval, content }, { ...verdict, values })
    } else this.#close(approval, verdict)
    this.#showWaiting()
  }

  /** Closes the questions of one source, or all of them, unanswered. */
  closeAll(reason: Verdict['reason'], source?: string): void {
    const matches = (each: { source: string }): boolean => !source || each.source === source
    if (matches({ source: AGENT_SOURCE })) this.#closings++
    for (const { question, resolve } of this.#waiting) if (matches(question)) resolve({ reason })
    this.#waiting = this.#waiting.filter(({ question }) => !matches(question))
    for (const approval of this.#open.filter(matches)) this.#close(approval, { reason })
    this.#showWaiting()
  }

  #withdraw(resolve: Asker['resolve']): void {
    const verdict: Verdict = { reason: 'cancelled' }
    const approval = this.#open.find(({ id }) => this.#askers.get(id)?.resolve === resolve)
    this.#waiting = this.#waiting.filter((each) => each.resolve !== resolve)
    if (approval) this.#close(approval, verdict)
    else resolve(verdict)
    this.#showWaiting()
  }

  get #open(): readonly Approval[] {
    return this.#recorder.head.approvals ?? []
  }

  #excessOf({ options }: Question): string | undefined {
    if (this.#waiting.length >= MAX_WAITING) return `${MAX_WAITING} questions are waiting already`
    if (options.length > MAX_OPTIONS) return `it has more than ${MAX_OPTIONS} options`
    if (options.some(({ id }) => id.length > OPTION_ID_CHARS)) {
      return `an option's id has more than ${OPTION_ID_CHARS} characters`
    }
    return undefined
  }

  #showWaiting(): void {
    for (const { question, resolve } of this.#waiting.splice(0, MAX_OPEN - this.#open.length)) {
      this.#show(question, resolve)
    }
  }

  #show(question: Question, resolve: Asker['resolve']): void {
    const { source, inRow, fillIn } = question
    const options = question.options.map(withShortLabel)
    const timeout = question.timeout && {
      ...question.timeout,
      option: question.timeout.option && withShortLabel(question.timeout.option),
    }
    const details = fitDetails(question, this.#recorder)
    const position = this.#recorder.position()
    const title = excerpt(question.title, TITLE_CHARS)
    const approval = {
      id: String(position.item),
      source,
      title,
      options,
      ...details,
      ...(inRow && { inRow }),
      ...(question.question !== undefined && { question: question.question }),
    }
    if (timeout?.seconds === 0) {
      const verdict: Verdict = { reason: 'timeout', option: timeout.option }
      this.#recorder.write({
        kind: 'approval',
        ...position,
        approval: closedForm(approval),
        verdict,
      })
      resolve(verdict)
      return
    }
    const cancelTimeout =
      timeout &&
      this.#clock.after(timeout.seconds * 1000, () => {
        this.#close(approval, { reason: 'timeout', option: timeout.option })
        this.#showWaiting()
      })
    this.#askers.set(approval.id, { resolve, cancelTimeout, fillIn })
    this.#recorder.write({ kind: 'approval', ...position, approval })
    this.#publish([...this.#open, approval])
  }

  #close(approval: Approval, verdict: Verdict): void {
    const position = { item: Number(approval.id), at: this.#clock.now() }
    this.#recorder.write({ kind: 'approval', ...position, approval: closedForm(approval), verdict })
    this.#publish(this.#open.filter(({ id }) => id !== approval.id))
    const asker = this.#askers.get(approval.id)
    this.#askers.delete(approval.id)
    asker?.cancelTimeout?.()
    asker?.resolve(verdict)
  }

  #publish(approvals: Approval[]): void {
    const inTurn = this.#recorder.head.card?.turn !== undefined
    const closed: StatusEvent = inTurn ? 'approvalsClosedInTurn' : 'approvalsClosedBetweenTurns'
    const agentWaits = approvals.some(({ source }) => source === AGENT_SOURCE)
    const brief = approvals.map(({ id, title, question }) =>
      question ? { id, title, isQuestion: true } : { id, title },
    )
    this.#recorder.setHead({ approvals })
    amendCard(this.#recorder, { approvals: brief }, agentWaits ? 'approvalOpened' : closed)
  }
}

const CHOICES: Record<ApprovalOption['kind'], Choice> = {
  allow_once: 'allow',
  allow_always: 'always',
  reject_once: 'deny',
  reject_always: 'deny',
}

/** The option that a timeout setting stands for among those on offer. */
export function timeoutOption(
  options: ApprovalOption[],
  kind: ApprovalOption['kind'],
): ApprovalOption | undefined {
  return options.find((option) => option.kind === kind) ?? optionFor({ options }, CHOICES[kind])
}
