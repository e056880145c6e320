// Folders that have the same package take turns with an image, which can hold only one's version.
import {
  type ChangeAuthor,
  type Difference,
  isForeign,
  nameOfAuthor,
} from '../../../shared/features/sync/schema.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { namesOf } from './describe.ts'

/** Puts a line in the transcript of an author that is a topic. */
export type Tell = (to: ChangeAuthor, text: string) => void

/** A wish to have one folder's code in the image for a while. */
export interface Claim {
  readonly folder: string
  readonly packages: readonly string[]
  readonly by: ChangeAuthor
}

interface Waiting {
  readonly signal?: AbortSignal | undefined
  /** Called once, if the claim cannot be granted at once. */
  onWait(holder: ChangeAuthor): void
}

function excludes(one: Claim, other: Claim): boolean {
  return one.folder !== other.folder && one.packages.some((name) => other.packages.includes(name))
}

/** Grants claims in the order in which they came, and any number at once that do not collide. */
export class ImageTurns {
  readonly #holders = new Set<Claim>()
  readonly #waiting = new Map<Claim, () => void>()

  async run<T>(claim: Claim, work: () => Promise<T>, { signal, onWait }: Waiting): Promise<T> {
    signal?.throwIfAborted()
    try {
      const ahead = this.#aheadOf(claim)
      if (ahead) {
        onWait(ahead.by)
        await this.#granted(claim, signal)
      } else this.#holders.add(claim)
      return await work()
    } finally {
      this.#holders.delete(claim)
      this.#waiting.delete(claim)
      this.#grantNext()
    }
  }

  #aheadOf(claim: Claim): Claim | undefined {
    // An import within a turn must not queue behind those who wait for that turn to end.
    if ([...this.#holders].some(({ folder }) => folder === claim.folder)) return undefined
    for (const other of [...this.#holders, ...this.#waiting.keys()]) {
      if (other === claim) break
      if (excludes(claim, other)) return other
    }
    return undefined
  }

  #granted(claim: Claim, signal?: AbortSignal): Promise<void> {
    return unlessAborted(new Promise((grant) => this.#waiting.set(claim, grant)), signal)
  }

  #grantNext(): void {
    for (const [claim, grant] of this.#waiting) {
      if (this.#aheadOf(claim)) continue
      this.#waiting.delete(claim)
      this.#holders.add(claim)
      grant()
    }
  }
}

/** Whether the image has another folder's version, which that folder's files also keep. */
export function isDisplaced(difference: Difference, folder: string): boolean {
  return difference.side === 'files' && isForeign(difference, folder)
}

/** Tells both sides that an import by `holder` has replaced other folders' versions. */
export function announceTakeover(
  tell: Tell,
  holder: ChangeAuthor,
  replaced: readonly Pick<Difference, 'name' | 'author'>[],
): void {
  const tagOf = (author?: ChangeAuthor): string => JSON.stringify(author)
  for (const [tag, author] of new Map(replaced.map(({ author }) => [tagOf(author), author]))) {
    if (!author) continue
    const names = namesOf(replaced.filter((each) => tagOf(each.author) === tag))
    tell(
      holder,
      `This topic now holds the image. Its files replaced ${names} by ${nameOfAuthor(author)}.`,
    )
    tell(author, `The image is now held by ${nameOfAuthor(holder)}, whose files replaced ${names}.`)
  }
}
