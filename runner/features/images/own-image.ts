import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { batch } from '@preact/signals-core'
import * as z from 'zod/mini'
import { describeLoad } from '../../../shared/features/sync/load.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { RunnerContext } from '../../core/feature.ts'
import { NO_IMAGE } from '../../image/binding.ts'
import { copyRunningImage, type ManagedImage } from '../../image/managed/index.ts'
import { digest } from '../../system/files/digest.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { loadFiles, type Spared, type TopicSync } from '../sync/index.ts'

/** Under the runner's folder. Each own image has a folder in it. */
export const OWN_IMAGES_FOLDER = 'own-images'
const RECORD_FILE = 'copy.json'

/** Written once the copy is whole, so a folder without it holds nothing worth keeping. */
const CopyRecord = z.object({
  vm: z.string(),
  fileName: z.string(),
  /** The source folder whose files have been loaded. */
  loadedFrom: z.optional(z.string()),
})
type CopyRecord = z.infer<typeof CopyRecord>

/** A topic that works in an own image. */
export interface ImageUser extends TopicSync {
  notify(level: 'info' | 'warning', text: string): void
  tellAgent(text: string): void
}

export type OwnImageDeps = Pick<RunnerContext, 'dataDir' | 'images' | 'vms' | 'report'>

const LOST_WORK = 'Objects, and changes that were only in the image since its last save, are gone.'

/** A copy of an image for a topic. It is made, started and given the topic's files on demand. */
export class OwnImage {
  readonly name: string
  readonly base: string
  readonly folder: string
  /** Forks of a topic, and the topics in one worktree, share an image. */
  readonly users = new Set<ImageUser>()
  /** The human's edits that the first load leaves in the copy. */
  inheritedEdits: Promise<ReadonlySet<string> | undefined> | undefined
  readonly #deps: OwnImageDeps
  /** Work on the folder, and loads. Waiting for a place to run is not among them. */
  readonly #steps = new Serial()
  #copy: { record: CopyRecord; vm: ManagedImage } | undefined
  /** The launch that the files were last loaded into, and from which directory. */
  #loaded: string | undefined
  /** What happened to the last launch, until the code has been restored. */
  #mishap: string | undefined
  #loadFailure: string | undefined
  #isErased = false

  /** Lists it among the runner's images. A copy from an earlier run is found, and not started. */
  constructor(name: string, base: string, deps: OwnImageDeps) {
    this.name = name
    this.base = base
    this.folder = join(deps.dataDir, OWN_IMAGES_FOLDER, digest(name))
    this.#deps = deps
    this.#list(undefined)
    this.#steps.run(() => this.#findCopy()).catch((error) => deps.report(messageOf(error)))
  }

  /** Copies the base image, unless that has been done. */
  copy(): Promise<ManagedImage> {
    return this.#steps.run(async () => {
      if (this.#isErased) throw new Problem('notFound', "This topic's image has been deleted.")
      await this.#findCopy()
      if (!this.#copy) return this.#makeCopy()
      const { record, vm } = this.#copy
      if (vm.state.peek().phase !== 'failed') return vm
      // The user may have named another VM since this one failed.
      const program = await this.#deps.images.vmFor(this.base)
      if (program === undefined || program === record.vm) return vm
      await vm.close()
      return this.#manage(await this.#save({ ...record, vm: program }))
    })
  }

  /** Resolves once the image answers, and has been given the topic's files. */
  async prepare({ window = false } = {}): Promise<void> {
    const vm = await this.copy()
    const release = vm.hold()
    try {
      await vm.start({ window })
      await this.#steps.run(() => this.#load())
    } finally {
      release()
    }
  }

  prepareSoon(): void {
    this.prepare().catch((error) => this.warn(error))
  }

  /** Makes the next `prepare` try again, if the last load failed. */
  retryLoad(): void {
    if (this.#loadFailure !== undefined) this.#loaded = undefined
  }

  /** Stops it unsaved, and frees its disk. */
  async erase(): Promise<void> {
    const { images } = this.#deps
    this.#isErased = true
    // Closing first ends a load that is under way. A copy that is under way brings a VM of its own.
    await this.#copy?.vm.close()
    await this.#steps.run(async () => {
      await this.#copy?.vm.close()
      images.remove(this.name)
      await rm(this.folder, { recursive: true, force: true, maxRetries: 3 })
      await images.eraseState(this.name)
    })
  }

  async #findCopy(): Promise<void> {
    const record = !this.#copy && (await readStored(join(this.folder, RECORD_FILE), CopyRecord))
    if (record) this.#manage(record)
  }

  async #makeCopy(): Promise<ManagedImage> {
    const { images } = this.#deps
    const base = images.get(this.base)
    const vm = await requireVm(images, this.base)
    await rm(this.folder, { recursive: true, force: true })
    await images.eraseState(this.name)
    const file = await (base.vm?.copyInto(this.folder) ?? copyRunningImage(base.image, this.folder))
    return this.#manage(await this.#save({ vm, fileName: basename(file) }))
  }

  async #save(record: CopyRecord): Promise<CopyRecord> {
    await writeStored(join(this.folder, RECORD_FILE), record)
    return record
  }

  #manage(record: CopyRecord): ManagedImage {
    const file = join(this.folder, record.fileName)
    const vm = this.#deps.vms.manage({ name: this.name, vm: record.vm, file })
    vm.onRecovered(({ message }) => {
      this.#mishap = message
      this.prepareSoon()
    })
    this.#copy = { record, vm }
    this.#list(vm)
    return vm
  }

  #list(vm: ManagedImage | undefined): void {
    const { name } = this
    const { images } = this.#deps
    const prepare = (): Promise<void> => this.prepare()
    batch(() => {
      images.remove(name)
      images.add({ name, image: vm?.image ?? NO_IMAGE, own: true, prepare, ...(vm && { vm }) })
    })
  }

  /** Loads once a launch. Files that do not load are reported, and leave the image usable. */
  async #load(): Promise<void> {
    const [user] = this.users
    const copy = this.#copy
    if (!user || !copy) return
    const { dir, packages } = user.topic.card()
    const launch = `${copy.vm.state.peek().pid} ${dir}`
    if (launch === this.#loaded) return
    const mishap = this.#mishap
    try {
      const sync = await user.folder()
      const isFirst = copy.record.loadedFrom !== sync.srcDir
      const { loaded, ...report } = await loadFiles(sync, packages, await this.#spared(isFirst))
      if (isFirst) copy.record = await this.#save({ ...copy.record, loadedFrom: sync.srcDir })
      this.inheritedEdits = undefined
      this.#loadFailure = undefined
      const what = listNames(loaded)
      if (mishap) {
        const code = what ? `Restored from the files: ${what}.` : 'No code had to be restored.'
        this.#announce(`${mishap} It was restarted. ${code} ${LOST_WORK}`)
      } else if (what) this.#notify('info', `Loaded from the files into its own image: ${what}.`)
      const faults = describeLoad(report)
      if (faults.length > 0)
        this.#announce(['Loading the files had trouble.', ...faults].join('\n'))
    } catch (error) {
      if (isProblem(error, 'offline')) throw error
      const restart = mishap ? `${mishap} It was restarted. ${LOST_WORK} ` : ''
      const text = `${restart}The topic's files were not loaded into its image. ${messageOf(error)}`
      if (mishap || text !== this.#loadFailure) this.#announce(text)
      this.#loadFailure = text
    }
    this.#loaded = launch
    if (this.#mishap === mishap) this.#mishap = undefined
  }

  /**
   * Work that was saved in the image stays. A conflict is the user's to decide, except after a
   * crash, when the image's side of it may be just an old save.
   */
  async #spared(isFirst: boolean): Promise<Spared> {
    if (isFirst) return { edited: (await this.inheritedEdits) ?? new Set() }
    return { sides: this.#mishap ? ['image'] : ['image', 'conflict'] }
  }

  /** Says why the image cannot be had, where no caller is waiting to be told. */
  warn(error: unknown): void {
    this.#notify('warning', `This topic's own image is not ready. ${messageOf(error)}`)
  }

  #announce(text: string): void {
    this.#notify('warning', text)
    for (const user of this.users) user.tellAgent(text)
  }

  #notify(level: 'info' | 'warning', text: string): void {
    for (const user of this.users) user.notify(level, text)
  }
}

export async function requireVm(images: OwnImageDeps['images'], base: string): Promise<string> {
  const vm = await images.vmFor(base)
  if (vm !== undefined) return vm
  const remedy = 'Name one on the runner with `pharo-relay image add --vm`.'
  throw new Problem('notFound', `No VM is known that could run a copy of ${base}. ${remedy}`)
}
