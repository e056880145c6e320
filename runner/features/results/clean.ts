// Runs tests in a throwaway copy of a saved image, into which only the topic's files are loaded.
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { DEFAULT_IMAGE } from '../../../shared/features/images/schema.ts'
import type { TestRun } from '../../../shared/protocol/image.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { RunnerContext } from '../../core/feature.ts'
import { infoOf } from '../../image/images.ts'
import { copySavedImage, type ManagedImage } from '../../image/managed/index.ts'
import { postNotice } from '../../topics/notices.ts'
import { Sync, type TopicSync } from '../sync/index.ts'
import { scopeOf, type TopicCode } from './compare.ts'
import { refuseNotLoaded, runTopicTests, type Wanted } from './tests.ts'

/** What a copy is made of. */
interface Base {
  readonly file: string
  readonly vm: string
}

/** A running copy. Whoever opens one closes it. */
export interface CleanCopy {
  /** The file of which it is a copy. */
  readonly base: string
  /** Loads `packages` from the files first, and rejects if they do not load as written. */
  runTests(
    packages: readonly string[],
    wanted: readonly Wanted[],
    signal: AbortSignal,
  ): Promise<TestRun>
  close(): Promise<void>
}

export class CleanCopies {
  readonly #runner: RunnerContext
  readonly #folder: string
  /** A runner that was killed leaves its copies behind. */
  readonly #swept: Promise<void>

  constructor(runner: RunnerContext) {
    this.#runner = runner
    this.#folder = join(runner.dataDir, 'clean-images')
    this.#swept = this.#remove(this.#folder)
  }

  async hasVm({ topic }: TopicSync): Promise<boolean> {
    return (await this.#runner.images.vmFor(topic.card().image ?? DEFAULT_IMAGE)) !== undefined
  }

  /** The image that was chosen for the topic. Its own copy will not do, as that holds its work. */
  async baseOf({ topic }: TopicSync): Promise<Base> {
    const { images } = this.#runner
    const { image: name = DEFAULT_IMAGE, ownImage } = topic.card()
    const vm = await images.vmFor(name)
    if (!vm) {
      const remedy =
        'Name one on the runner with `pharo-relay image add NAME --path FILE --vm FILE`.'
      throw new Problem('notFound', `A clean copy needs a Pharo VM, and none is known. ${remedy}`)
    }
    const entry = images.get(name)
    if (!entry.vm) await entry.image.refresh()
    // Another Pharo may be answering at an attached image's URL, or none.
    const bound = !entry.vm && !ownImage && topic.recorder.head.image
    const file = bound || infoOf(entry).path
    if (!file) throw new Problem('offline', 'No image says which file it is. Start Pharo first.')
    if (existsSync(file)) return { file, vm }
    throw new Problem(
      'notFound',
      `The image ${file} is not on the runner's disk, so it cannot be copied.`,
    )
  }

  async open(parts: TopicSync, signal: AbortSignal): Promise<CleanCopy> {
    const { topic } = parts
    const base = await this.baseOf(parts)
    const { srcDir } = await parts.folder()
    await this.#swept
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    const scratch = await mkdtemp(join(this.#folder, 'copy-'))
    let copy: ManagedImage | undefined
    const close = async (): Promise<void> => {
      await copy?.close()
      await this.#remove(scratch)
    }
    try {
      const file = await copySavedImage(base.file, join(scratch, 'image'))
      const name = `"${topic.card().title}" (clean copy)`
      const managed = this.#runner.vms.manage({ name, vm: base.vm, file, throwaway: true })
      copy = managed
      const stopTelling = managed.state.subscribe(({ phase, message }) => {
        if (phase === 'waiting' && message) postNotice(topic.recorder, 'info', message)
      })
      await managed.start({ signal }).finally(stopTelling)
      // With state of its own, it leaves no trace in the sync or the history of the topic's folder.
      const sync = new Sync({ image: managed.image, srcDir, dataDir: join(scratch, 'sync') })
      return {
        base: base.file,
        async runTests(packages, wanted, signal) {
          const code = { image: managed.image, packages, folder: async () => sync }
          try {
            await unlessAborted(loadFiles(code, sync), signal)
            return { ...(await runTopicTests(code, wanted, signal)), clean: true, base: base.file }
          } catch (error) {
            throw isProblem(error, 'offline') ? stoppedProblem(error) : error
          }
        },
        close,
      }
    } catch (error) {
      await close()
      throw error
    }
  }

  async #remove(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((error) =>
      this.#runner.report(`A clean copy could not be removed. ${messageOf(error)}`),
    )
  }
}

/** The files win every difference, so what only the saved image has in these packages is removed. */
async function loadFiles(code: TopicCode, sync: Sync): Promise<void> {
  const packages = await scopeOf(code, sync.srcDir)
  const { differences, paused } = await sync.status(packages)
  if (paused) throw new Problem('conflict', `The files cannot be loaded now. ${paused}`)
  const keep = Object.fromEntries(differences.map(({ id }) => [id, 'files' as const]))
  refuseNotLoaded(await sync.decide(packages, keep).catch(explainRefusal))
}

/** The usual cause is a missing superclass, which the user can see in the running image. */
function explainRefusal(error: unknown): never {
  if (!isProblem(error, 'conflict')) throw error
  const remedy = 'If the files need a library that was never saved, save the image first.'
  throw new Problem('conflict', `${messageOf(error)} ${remedy}`, { cause: error })
}

/** Nobody else uses the copy, so the topic's code is the likely cause. */
function stoppedProblem(cause: unknown): Problem {
  const remedy = 'Look for a test or an `initialize` that quits, halts or blocks the image.'
  return new Problem('failed', `The clean copy stopped answering. ${remedy}`, { cause })
}
