import type { Approval } from '../../shared/protocol/entries.ts'

/** For this long after an approval is taken away, a person may still be reacting to it. */
export const REACTION_MS = 1000

/** Remembers which approval a person had read when they began to type. */
export class AnswerTarget {
  #shown: Approval | undefined
  #vanished: { approval: Approval; at: number } | undefined
  #meant: Approval | undefined

  /** The approval that the text in the composer was begun for, open or not. */
  get meant(): Approval | undefined {
    return this.#meant
  }

  show(approval: Approval | undefined, now: number): void {
    const before = this.#shown
    if (before && before.id !== approval?.id) this.#vanished = { approval: before, at: now }
    this.#shown = approval
  }

  /** An approval that this device answered did not vanish by surprise. */
  beginTyping(now: number, answeredHere: (approval: string) => boolean): void {
    const gone = this.#vanished
    const surprised = gone && now - gone.at < REACTION_MS && !answeredHere(gone.approval.id)
    this.#meant = surprised ? gone.approval : this.#shown
  }

  forget(): void {
    this.#meant = undefined
  }
}
