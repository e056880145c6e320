import type { Approval } from '../../shared/protocol/entries.ts'

/** What became of one prompt, as people and agents saw it. The product has no part in this record. */
export interface PromptRecord {
  readonly id: string
  readonly text: string
  readonly topic: string
  /** The machine, and the id that it had in the workspace. */
  readonly sender: string
  readonly device: string
  readonly at: number
  /** It was sent to pass others, or in another's place. */
  readonly jumps: boolean
  readonly replaces?: string
  /** Someone asked to withdraw it, and may not have heard the answer. */
  contested?: boolean
  withdrawn?: boolean
  /** How many times an agent was given it. */
  runs: number
  /** All that the agent said in its turn. */
  said: string
}

export interface AnswerRecord {
  readonly id: string
  readonly device: string
  readonly approval: Approval
  readonly topic: string
  readonly option: string
  readonly sender: string
  readonly at: number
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
  /** The ids of the commands that a store has, with the time at which it got each. */
  readonly stored = new Map<string, number>()
  /** Commands that still waited while their sender was shown that they did not, with who saw that. */
  readonly unseen = new Map<string, string>()
  /** The ids of the devices that someone has tried to revoke. */
  readonly outcasts = new Set<string>()
  #serial = 0

  label(kind: string) {
    return `${kind}${++this.#serial}`
  }
}
