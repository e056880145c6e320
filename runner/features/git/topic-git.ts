import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import type { UncommittedFile } from '../../../shared/features/git/schema.ts'
import type { GitSummary } from '../../../shared/features/git/state.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { readWorking } from '../review/index.ts'
import { type Checkout, readCheckout } from './checkout.ts'

const EARLIER_KEY = 'uncommittedEarlier'
/** Each file that was uncommitted when the topic got its directory, and the id of its contents. */
const Earlier = z.array(z.tuple([z.string(), z.string()]))

/** Reads a topic's repository, and keeps the summary on its card true to the last reading. */
export class TopicGit {
  readonly #topic: TopicContext
  /** One at a time, so that an older reading never replaces a newer one. */
  readonly #readings = new Serial()

  constructor(topic: TopicContext) {
    this.#topic = topic
  }

  /** Undefined outside a repository. With `quietly`, the card is left as it is. */
  read({ quietly = false } = {}): Promise<Checkout | undefined> {
    return this.#readings.run(async () => {
      const dir = await this.#topic.directory()
      const checkout = await readCheckout(dir, this.#topic.card().worktree?.base)
      if (!quietly) this.#show(checkout && summaryOf(checkout))
      return checkout && { ...checkout, files: await this.#markEarlier(checkout) }
    })
  }

  async require(): Promise<Checkout> {
    const checkout = await this.read({ quietly: true })
    if (checkout) return checkout
    const remedy = 'Run `git init` there, or give the topic the directory of one.'
    throw new Problem('notFound', `${this.#topic.card().dir} is not in a git repository. ${remedy}`)
  }

  /** For callers that must go on. If git fails, the card says nothing rather than something old. */
  async refresh(): Promise<Checkout | undefined> {
    return this.read().catch(() => void this.#show(undefined))
  }

  /** Notes what is uncommitted now, so that it is not taken for the topic's own work. */
  async start(): Promise<void> {
    const { dir = '', files = [] } = (await this.refresh()) ?? {}
    const earlier: z.infer<typeof Earlier> = []
    for (const { path } of files) earlier.push([path, await contentsId(dir, path)])
    if (earlier.length > 0 || this.#earlier().size > 0) {
      this.#topic.recorder.setLocal(EARLIER_KEY, earlier)
    }
  }

  #earlier(): Map<string, string> {
    return new Map(this.#topic.recorder.local(EARLIER_KEY, Earlier))
  }

  async #markEarlier({ dir, files }: Checkout): Promise<UncommittedFile[]> {
    const earlier = this.#earlier()
    const marked: UncommittedFile[] = []
    for (const file of files) {
      const id = earlier.get(file.path)
      const isSame = id !== undefined && id === (await contentsId(dir, file.path))
      marked.push(isSame ? { ...file, earlier: true } : file)
    }
    return marked
  }

  /** Each change of the card costs the relay rows, so an equal summary is not written. */
  #show(git: GitSummary | undefined): void {
    const { recorder } = this.#topic
    if (!isDeepStrictEqual(git, recorder.head.card?.git)) amendCard(recorder, { git })
  }
}

function summaryOf({ branch, ahead, behind, changed }: Checkout): GitSummary {
  return { ...(branch && { branch }), ahead, behind, changed }
}

async function contentsId(dir: string, path: string): Promise<string> {
  return (await readWorking(dir, path))?.id ?? 'removed'
}
