import { setTimeout as pause } from 'node:timers/promises'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { isProblem, messageOf } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { NoReply } from '../../image/failures.ts'
import { OUR_PREFIX } from '../../image/package-files.ts'
import type { Image } from '../../image/types.ts'
import { type Answer, Attachment } from './attachment.ts'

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

  /** Each package needs the one before. */
  async function loadPackages(hasSpec: boolean): Promise<void> {
    for (const part of ['Client', 'Scripting', ...(hasSpec ? ['UI'] : [])]) {
      try {
        await image.loadOurPackage(part)
      } catch (error) {
        if (error instanceof NoReply && error.state === 'gone') throw error
        return report(`${OUR_PREFIX}${part} is not loaded in the image. ${messageOf(error)}`)
      }
    }
  }

  async function serveLaunch(launch: string): Promise<void> {
    const { isFree, hasSpec } = await image.connection.describe(runner)
    if (!isFree) return
    // An import that fails may open a debugger, so each launch gets one try.
    if (loadedInto !== launch) await unlessAborted(loadPackages(hasSpec), stopped)
    loadedInto = launch
    await new Attachment(image.connection, answer).serve(runner, stopped)
  }

  let lastReported: string | undefined
  function reportOnce(error: unknown): void {
    // An image that has gone, or has restarted without our package, shows that in its status.
    if (stopped.aborted || isProblem(error, 'offline') || isProblem(error, 'notFound')) return
    const message = `Code in the image cannot call the runner. ${messageOf(error)}`
    if (message !== lastReported) report(message)
    lastReported = message
  }

  let changed = new AbortController()
  const unsubscribe = image.status.subscribe(() => changed.abort())
  while (!stopped.aborted) {
    changed = new AbortController()
    const status = image.status.peek()
    if (isAnswering(status) && status.launch && !status.packageProblem) {
      await serveLaunch(status.launch).catch(reportOnce)
    }
    const signal = AbortSignal.any([stopped, changed.signal])
    await pause(RETRY_MS, undefined, { signal, ref: false }).catch(() => {})
  }
  unsubscribe()
}
