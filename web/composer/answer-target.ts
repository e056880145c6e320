import type { Approval } from '../../shared/protocol/entries.ts'

/** For this long after an approval closes, the user may still be reacting to it. */
export const REACTION_MS = 1000

/** Remembers which approval a person had read when they began to type. */
export class AnswerTarget {
  #shown: Approval | undefined
  #vanished: { approval: Approval; at: number } | undefined
  #meant: Approval | undefined

  /** The approval that was showing when the user began to type. It may have closed since. */
  get meant(): Approval | undefined {
    return this.#meant
  }

  show(approval: Approval | undefined, now: number): void {
    const before = this.#shown
    if (before && before.id !== approval?.id) this.#vanished = { approval: before, at: now }
    this.#shown = approval
  }

  /** The user expects an approval to close when they answered it on this device. */
  beginTyping(now: number, answeredHere: (approval: string) => boolean): void {
    const gone = this.#vanished
    const surprised = gone && now - gone.at < REACTION_MS && !answeredHere(gone.approval.id)
    this.#meant = surprised ? gone.approval : this.#shown
  }

  forget(): void {
    this.#meant = undefined
  }
}
