import { join } from 'node:path'
import { type ReadonlySignal, signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import type { Difference } from '../../../shared/features/sync/schema.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { digest } from '../../system/files/digest.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import type { TopicSync } from './topic-sync.ts'

const WatchState = z.object({
  alwaysExport: z.boolean(),
  /** The differences that the user has declined or been told of, each as `side:id`. */
  reported: z.array(z.string()),
})
export type WatchState = z.infer<typeof WatchState>

/** A source folder and an image's file. The latter is empty where the image does not name it. */
interface FolderAndImage {
  readonly srcDir: string
  readonly image: string
}

export function pairOf({ topic, binding }: TopicSync, srcDir: string): FolderAndImage {
  return { srcDir, image: topic.recorder.head.image || (binding.image.status.peek().path ?? '') }
}

export function markOf({ side, id }: Difference): string {
  return `${side}:${id}`
}

/** Where 0.1.0 kept the state, in each topic's journal. */
const TOPIC_ALWAYS = 'sync.alwaysExport'
const TOPIC_REPORTED = 'sync.reported'

/** What the watcher remembers, in one file for each folder and image. */
export class WatchStates {
  readonly #folder: string
  readonly #updates = new Serial()
  readonly #switches = signal(0)

  /** How often "Always export" has been turned on or off. */
  readonly switches: ReadonlySignal<number> = this.#switches

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'watched')
  }

  async read(pair: FolderAndImage): Promise<WatchState> {
    const stored = await readStored(this.#pathOf(pair), WatchState)
    return stored ?? { alwaysExport: false, reported: [] }
  }

  update(pair: FolderAndImage, change: (state: WatchState) => Partial<WatchState>): Promise<void> {
    return this.#updates.run(async () => {
      const state = await this.read(pair)
      const changed = { ...state, ...change(state) }
      await writeStored(this.#pathOf(pair), changed)
      if (changed.alwaysExport !== state.alwaysExport) this.#switches.value++
    })
  }

  /** Moves what a topic of 0.1.0 remembered to its folder and image. */
  async migrate(parts: TopicSync, srcDir: string): Promise<void> {
    const { recorder } = parts.topic
    const always = recorder.local(TOPIC_ALWAYS, z.boolean())
    const marks = recorder.local(TOPIC_REPORTED, z.array(z.string()))
    if (!always && !marks) return
    await this.update(pairOf(parts, srcDir), (state) => ({
      alwaysExport: always || state.alwaysExport,
      reported: [...new Set([...state.reported, ...(marks ?? [])])],
    }))
    recorder.setLocal(TOPIC_ALWAYS, undefined)
    recorder.setLocal(TOPIC_REPORTED, undefined)
    recorder.flush()
  }

  #pathOf({ srcDir, image }: FolderAndImage): string {
    return join(this.#folder, `${digest(srcDir, image)}.json`)
  }
}
