import { unwatchFile, watchFile } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { Serial } from '../../shared/support/serial.ts'
import type { RunnerOptions } from '../options.ts'
import type { ImageEntry, Images } from './images.ts'
import { openImage } from './index.ts'
import type { VmPool } from './managed/index.ts'
import { type RememberedImage, readImages, rememberedFolder } from './remembered.ts'
import type { Image } from './types.ts'

const WATCH_MS = 1000

interface RegistryOptions
  extends Pick<RunnerOptions, 'dataDir' | 'pharoUrl' | 'prefersRemembered' | 'report'> {
  readonly images: Images
  readonly vms: VmPool
  readonly clock: Clock
}

/** `default` has no URL where `--pharo` is none. */
type Source = RememberedImage | { readonly name: string; readonly url: string | undefined }

/** Keeps a runner's images equal to the one of `--pharo` and those that its home remembers. */
export class ImageRegistry {
  readonly #options: RegistryOptions
  readonly #opened = new Map<ImageEntry, Source>()
  readonly #reloads = new Serial()
  #remembered: readonly RememberedImage[] = []
  #trouble: string | undefined
  #closed = false

  constructor(options: RegistryOptions) {
    this.#options = options
    // Polling follows a folder that does not exist yet.
    const polling = { interval: WATCH_MS, persistent: false }
    watchFile(rememberedFolder(options.dataDir), polling, this.reload)
  }

  readonly reload = (): Promise<void> =>
    this.#reloads.run(async () => {
      const wanted = await this.#readSources()
      if (this.#closed) return
      const isAmong = (sources: Iterable<Source>, source: Source): boolean =>
        [...sources].some((each) => isDeepStrictEqual(each, source))
      for (const [entry, source] of this.#opened) {
        if (!isAmong(wanted, source)) await this.#drop(entry)
      }
      for (const source of wanted) if (!isAmong(this.#opened.values(), source)) this.#add(source)
    })

  /** Managed images are left to their pool, which saves them. */
  close(): void {
    this.#closed = true
    unwatchFile(rememberedFolder(this.#options.dataDir), this.reload)
    for (const { image, vm } of this.#opened.keys()) if (!vm) image.close()
  }

  /** A damaged file is reported once, and the images stay as they were. */
  async #readSources(): Promise<Source[]> {
    const { dataDir, pharoUrl, prefersRemembered, report } = this.#options
    try {
      this.#remembered = (await readImages(dataDir)).images
      this.#trouble = undefined
    } catch (error) {
      if (messageOf(error) !== this.#trouble) report(messageOf(error))
      this.#trouble = messageOf(error)
    }
    const remembered = this.#remembered.find(({ name }) => name === DEFAULT_IMAGE)
    return [
      (prefersRemembered && remembered) || { name: DEFAULT_IMAGE, url: pharoUrl },
      ...this.#remembered.filter((each) => each !== remembered),
    ]
  }

  #add(source: Source): void {
    const { name } = source
    const vm =
      'path' in source
        ? this.#options.vms.manage({ name, vm: source.vm, file: source.path })
        : undefined
    const entry = { name, vm, image: vm?.image ?? this.#attach(urlOf(source)) }
    this.#opened.set(entry, source)
    this.#options.images.add(entry)
  }

  /** Two names for one URL share an `Image`, so that their imports and tests take turns. */
  #attach(url: string | undefined): Image {
    const { clock, report } = this.#options
    const [twin] = [...this.#opened].find(([{ vm }, source]) => !vm && urlOf(source) === url) ?? []
    return twin?.image ?? openImage({ url, clock, report })
  }

  async #drop(entry: ImageEntry): Promise<void> {
    const { name, image, vm } = entry
    const { images, report } = this.#options
    this.#opened.delete(entry)
    images.remove(name)
    if (vm) {
      await vm.stop().catch((error) => report(`${name} was not saved. ${messageOf(error)}`))
      await vm.close()
    } else if (![...this.#opened.keys()].some((each) => each.image === image)) image.close()
  }
}

function urlOf(source: Source): string | undefined {
  return 'url' in source ? source.url : undefined
}
