import { setTimeout as pause } from 'node:timers/promises'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { Image } from '../../image/types.ts'
import { type Answer, Attachment } from './attachment.ts'
import { loadClientPackages } from './packages.ts'

const RETRY_MS = 3000

interface ServeOptions {
  /** The id of the runner's device. */
  readonly runner: string
  readonly answer: Answer
  readonly stopped: AbortSignal
  report(message: string): void
}

/** Answers an image's calls through all of its launches, until `stopped` aborts. */
export async function serveImage(image: Image, options: ServeOptions): Promise<void> {
  const { runner, answer, stopped, report } = options
  let loadedInto: string | undefined

  async function serveLaunch(launch: string): Promise<void> {
    const description = await image.connection.describe(runner)
    if (!description.isFree) return
    // An import that fails may open a debugger, so each launch gets one try.
    if (loadedInto !== launch) {
      await unlessAborted(loadClientPackages(image, description, report), stopped)
    }
    loadedInto = launch
    await new Attachment(image.connection, answer).serve(runner, stopped)
  }

  let changed = new AbortController()
  const unsubscribe = image.status.subscribe(() => changed.abort())
  while (!stopped.aborted) {
    changed = new AbortController()
    const status = image.status.peek()
    if (isAnswering(status) && status.launch && !status.packageProblem) {
      // The image's status says why it does not answer, and its callers get errors of their own.
      await serveLaunch(status.launch).catch(() => {})
    }
    const signal = AbortSignal.any([stopped, changed.signal])
    await pause(RETRY_MS, undefined, { signal, ref: false }).catch(() => {})
  }
  unsubscribe()
}
