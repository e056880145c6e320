import { messageOf } from '../../../shared/protocol/problem.ts'
import type { Image } from '../../image/types.ts'
import { adoptHead, BY_HAND, locationInIceberg, type Outcome } from './adopt.ts'

/** An import changes one package after another, and they are compared once it has gone quiet. */
const QUIET_MS = 1000

export type Tell = (level: 'info' | 'warning', text: string) => void

/** Keeps one image's Iceberg at the commit of one checkout. Its topics share it. */
export class Follower {
  readonly #image: Pick<Image, 'ask' | 'onChange'>
  readonly #root: string
  #checks = Promise.resolve()
  #lastWarning: string | undefined
  #stopWaiting: (() => void) | undefined

  constructor(image: Pick<Image, 'ask' | 'onChange'>, root: string) {
    this.#image = image
    this.#root = root
  }

  /** Checks run one at a time, and a warning is not repeated while it holds. */
  check(tell: Tell): Promise<void> {
    const check = this.#checks.then(() => this.#check(tell))
    this.#checks = check.catch(() => {})
    return check
  }

  stop(): void {
    this.#stopWaiting?.()
    this.#stopWaiting = undefined
  }

  async #check(tell: Tell): Promise<void> {
    const { ask } = this.#image
    // An image that cannot be asked may have no Iceberg, so there is nothing true to say of it.
    const location = await locationInIceberg(ask, this.#root).catch(() => undefined)
    if (!location) return
    const outcome = await adoptHead(ask, location).catch(failure)
    const warning = outcome?.adopted ? undefined : outcome?.text
    if (outcome?.adopted) tell('info', outcome.text)
    if (warning && warning !== this.#lastWarning) tell('warning', warning)
    this.#lastWarning = warning
    this.stop()
    if (warning) this.#checkAfterImport(tell)
  }

  #checkAfterImport(tell: Tell): void {
    let timer: NodeJS.Timeout | undefined
    const unsubscribe = this.#image.onChange(({ by }) => {
      if (by !== 'relay') return
      clearTimeout(timer)
      timer = setTimeout(() => void this.check(tell), QUIET_MS).unref()
    })
    this.#stopWaiting = () => {
      clearTimeout(timer)
      unsubscribe()
    }
  }
}

function failure(error: unknown): Outcome {
  const text = `Iceberg's working copy could not be checked (${messageOf(error)}), and may be detached.`
  return { adopted: false, text: `${text} ${BY_HAND}` }
}
