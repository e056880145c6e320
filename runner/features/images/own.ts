// Decides which topics get an image of their own, and deletes each image with its last topic.
import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import * as z from 'zod/mini'
import { newId } from '../../../shared/crypto/secrets.ts'
import { DEFAULT_IMAGE } from '../../../shared/features/images/schema.ts'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { kindOf } from '../../../shared/protocol/kinds.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { RunnerContext } from '../../core/feature.ts'
import { IMAGE_STATE_FOLDER, type ImageEntry } from '../../image/images.ts'
import { fileOfRunning, findVm, requireRoomForCopy } from '../../image/managed/index.ts'
import { readImages } from '../../image/remembered.ts'
import { digest } from '../../system/files/digest.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { topicsOn } from '../../topics/journal/tombstones.ts'
import { postNotice } from '../../topics/notices.ts'
import type { Sync, TopicSync } from '../sync/index.ts'
import { type ImageUser, OWN_IMAGES_FOLDER, OwnImage, requireVm } from './own-image.ts'

/** The topic was made with `--no-own-image`, which also holds for a worktree that it gets later. */
const DECLINED = 'ownImage.declined'
const NEWS = 'ownImage.news'
const News = z.array(z.string())
const MOST_NEWS = 5

/** The own images of one runner. */
export class OwnImages {
  readonly close: () => void
  readonly #runner: RunnerContext
  readonly #images = new Map<string, OwnImage>()
  readonly #loadedTopics = new Set<string>()

  constructor(runner: RunnerContext) {
    this.#runner = runner
    // The runner loads all its topics before any timer fires.
    this.close = runner.membership.platform.clock.after(0, () => {
      this.#deleteLeftovers().catch((error) => runner.report(messageOf(error)))
    })
  }

  /** Throws if no copy of `base` could be made and started now. */
  async check(base = DEFAULT_IMAGE): Promise<void> {
    const { images, reloadImages, dataDir } = this.#runner
    await reloadImages()
    const { image, vm } = images.get(base)
    await findVm(await requireVm(images, base), process.env)
    await requireRoomForCopy(vm?.file ?? (await fileOfRunning(image)), dataDir)
  }

  /** Notes a topic that has been loaded, and joins it to the image that its card names. */
  admit(user: ImageUser): OwnImage | undefined {
    this.#loadedTopics.add(user.topic.id)
    const { ownImage, image = DEFAULT_IMAGE } = user.topic.recorder.head.card ?? {}
    return ownImage === undefined ? undefined : this.join(user, ownImage, image)
  }

  join(user: ImageUser, name: string, base: string): OwnImage {
    const image = this.#images.get(name) ?? new OwnImage(name, base, this.#runner)
    this.#images.set(name, image)
    image.users.add(user)
    return image
  }

  async leave(user: ImageUser, image: OwnImage): Promise<void> {
    image.users.delete(user)
    if (image.users.size > 0) return
    this.#images.delete(image.name)
    await image.erase()
  }

  /** The copy of `base` that topics in `dir` already work in. */
  inDirectory(dir: string, base: string): OwnImage | undefined {
    const isThere = ({ topic }: ImageUser): boolean => topic.recorder.head.card?.dir === dir
    return [...this.#images.values()].find(
      (image) => image.base === base && [...image.users].some(isThere),
    )
  }

  /** A runner that was killed may have left an image that it was deleting, or its sync's state. */
  async #deleteLeftovers(): Promise<void> {
    const { dataDir, volume } = this.#runner
    const parents = [OWN_IMAGES_FOLDER, IMAGE_STATE_FOLDER].map((name) => join(dataDir, name))
    const folders = (await Promise.all(parents.map(pathsIn))).flat()
    const remembered = (await readImages(dataDir)).images.map(({ name }) => name)
    // Any of them could belong to a topic whose journal cannot be read.
    if (topicsOn(volume).some((id) => !kindOf(id) && !this.#loadedTopics.has(id))) return
    const used = new Set([...this.#images.keys(), ...remembered].map((name) => digest(name)))
    const leftovers = folders.filter((folder) => !used.has(basename(folder)))
    for (const folder of leftovers) await rm(folder, { recursive: true, force: true })
  }
}

async function pathsIn(folder: string): Promise<string[]> {
  const names = (await unlessMissing(folder, readdir(folder))) ?? []
  return names.map((name) => join(folder, name))
}

export function ownImageFeature(
  parts: TopicSync,
  all: OwnImages,
  runner: RunnerContext,
): TopicFeature {
  const { topic, binding } = parts
  const { recorder } = topic
  let isStopped = false
  const user: ImageUser = {
    ...parts,
    notify(level, text) {
      if (!isStopped) postNotice(recorder, level, text)
    },
    tellAgent(text) {
      const news = [...(recorder.local(NEWS, News) ?? []), text]
      if (!isStopped) recorder.setLocal(NEWS, news.slice(-MOST_NEWS))
    },
  }
  let own = all.admit(user)
  /** Undefined until the topic is set up. */
  let lastDir = recorder.head.card?.dir

  const baseName = (): string => topic.card().image ?? DEFAULT_IMAGE

  async function wantsByDefault(): Promise<boolean> {
    if (!topic.card().worktree || recorder.local(DECLINED, z.boolean())) return false
    if (!(await topic.settings()).ownImageInWorktrees) return false
    await runner.reloadImages()
    const base = runner.images.find(baseName())
    if (!base || (await runner.images.vmFor(base.name)) === undefined) return false
    return canBeCopied(base)
  }

  /** Resolves once the copy is made. A failure is only reported, since each use tries again. */
  async function takeImage(shared?: OwnImage): Promise<void> {
    const former = own
    // The human's edits are meant for their own folder, so a worktree's copy does not keep them.
    const inherits = !former && !topic.card().worktree && binding.find()
    const withBase = inherits ? await parts.folder().catch(() => undefined) : undefined
    const image = all.join(user, shared?.name ?? `own:${newId().slice(0, 8)}`, baseName())
    own = image
    binding.choose({ ownImage: image.name })
    if (former) await all.leave(user, former)
    if (shared) {
      return user.notify('info', `Working in this worktree's copy of the image ${image.base}.`)
    }
    try {
      await image.copy()
    } catch (error) {
      return image.warn(error)
    }
    user.notify('info', `Working in its own copy of the image ${image.base}.`)
    // The base is read while the copy starts.
    image.inheritedEdits =
      withBase && editsIn(withBase, topic.card().packages).catch(() => undefined)
    if (!isStopped) image.prepareSoon()
  }

  async function takeDefault(): Promise<void> {
    if (await wantsByDefault()) await takeImage(all.inDirectory(topic.card().dir, baseName()))
  }

  return {
    controls: {
      openOnDesktop: () =>
        topic.whileIdle('open the image on the desktop', async () => {
          if (own) return own.prepare({ window: true })
          const { name, vm } = binding.entry
          if (vm) return vm.start({ window: true })
          throw new Problem('invalid', `The runner does not start ${name}. Open it yourself.`)
        }),
    },
    async created({ ownImage }) {
      // A set-up that was interrupted may have got as far as a copy.
      if (own) await all.leave(user, own)
      own = undefined
      lastDir = topic.card().dir
      if (ownImage === false) recorder.setLocal(DECLINED, true)
      await (ownImage ? takeImage() : takeDefault())
    },
    async directoryChosen(dir) {
      if (lastDir === undefined || lastDir === dir) return
      lastDir = dir
      if (!own) await takeDefault()
      // The topics that stay behind keep the image, with their folder's code.
      else if (own.users.size > 1) await takeImage()
      else own.prepareSoon()
    },
    admit: () => own?.retryLoad(),
    beforeTurn({ blocks }) {
      const text = takeNews(topic)
      if (text) blocks.push({ type: 'text', text })
    },
    stop() {
      isStopped = true
    },
    erased: () => own && all.leave(user, own),
  }
}

/** One that is closed for now counts, since it is copied when it is first needed. */
async function canBeCopied({ image, vm }: ImageEntry): Promise<boolean> {
  if (vm) return true
  const status = await image.refresh()
  if (!isAnswering(status)) return status.url !== 'none'
  // It has no path if its /eval fails, and its file may be on another machine.
  return status.path !== undefined && existsSync(status.path)
}

/** The definitions that were edited in a sync's image, and have not been exported. */
async function editsIn(sync: Sync, packages: readonly string[]): Promise<Set<string>> {
  const { differences } = await sync.status(packages)
  return new Set(differences.flatMap(({ name, side }) => (side === 'image' ? name : [])))
}

/** What the agent has not yet been told about its image. */
export function takeNews({ recorder }: TopicContext): string | undefined {
  const news = recorder.local(NEWS, News)
  if (news) recorder.setLocal(NEWS, undefined)
  return news?.join('\n')
}
