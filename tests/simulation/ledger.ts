import type { Approval } from '../../shared/protocol/entries.ts'

/** What became of one prompt, as people and agents saw it. The product has no part in this record. */
export interface PromptRecord {
  readonly id: string
  readonly text: string
  readonly topic: string
  readonly sender: string
  /** It was sent to pass others, or in another's place. */
  readonly jumps: boolean
  readonly replaces?: string
  /** Its sender's store or the relay had it, so no crash excuses its loss. */
  kept?: boolean
  /** Someone asked to withdraw it, and may not have heard the answer. */
  contested?: boolean
  withdrawn?: boolean
  /** How many times an agent was given it. */
  runs: number
  /** All that the agent said in its turn. */
  said: string
}

export interface AnswerRecord {
  readonly approval: Approval
  readonly topic: string
  readonly option: string
  readonly sender: string
  /** Its sender was told that it counted. */
  won?: boolean
}

export class Ledger {
  readonly prompts = new Map<string, PromptRecord>()
  readonly answers: AnswerRecord[] = []
  /** The option that an agent was given, by the title of its question. */
  readonly decisions = new Map<string, string | undefined>()
  /** The whole output of each tool call, by its title. */
  readonly outputs = new Map<string, string>()
  /** The names of the devices that someone has tried to revoke. */
  readonly outcasts = new Set<string>()
  #serial = 0

  label(kind: string) {
    return `${kind}${++this.#serial}`
  }
}
