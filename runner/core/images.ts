import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import type { RunnerCard } from '../../shared/protocol/runner-card.ts'
import { Images } from '../image/images.ts'
import { VmPool } from '../image/managed/index.ts'
import { ImageRegistry } from '../image/registry.ts'
import type { RunnerOptions } from '../options.ts'
import { DEFAULT_SETTINGS, readSettings, SETTINGS_FILE } from '../settings/index.ts'

const WATCH_MS = 1000

export interface RunnerImages {
  readonly images: Images
  /** Every managed image comes from here, so that one limit covers them all. */
  readonly vms: VmPool
  /** Picks up what `image add` and `image remove` did, without waiting for the next poll. */
  reloadImages(): Promise<void>
}

export interface OpenImages extends RunnerImages {
  readonly card: ReadonlySignal<Partial<RunnerCard>>
  /** Ends every call to an attached image. The managed ones run until `vms` is closed. */
  detach(): void
}

/** Opens the images that a runner starts with. No VM is launched until one is needed. */
export async function openImages(options: RunnerOptions): Promise<OpenImages> {
  const { dataDir, root, membership, report } = options
  const { clock } = membership.platform
  const settingsFile = join(root, SETTINGS_FILE)
  let settings = DEFAULT_SETTINGS
  async function readLimits(): Promise<void> {
    // A broken file is reported by the next request that needs a setting.
    settings = await readSettings(root).catch(() => settings)
    vms.settingsChanged()
  }
  const vms = new VmPool({
    clock,
    report,
    env: process.env,
    settings: () => ({
      maxRunning: settings.maxRunningImages,
      idleMs: settings.imageIdleSeconds * 1000 || Infinity,
    }),
    reloadSettings: readLimits,
  })
  const images = new Images(dataDir)
  const registry = new ImageRegistry({ ...options, images, vms, clock })
  await Promise.all([readLimits(), registry.reload()])
  watchFile(settingsFile, { interval: WATCH_MS, persistent: false }, readLimits)

  const asked = lastAsked(images)
  const main = computed(() => images.all.value.find(({ name }) => name === DEFAULT_IMAGE))
  return {
    images,
    vms,
    reloadImages: registry.reload,
    card: computed(() => ({ image: main.value?.image.status.value, asked: asked.value })),
    detach() {
      unwatchFile(settingsFile, readLimits)
      registry.close()
    },
  }
}

/** The mention last picked with "Ask agent", in whichever image. */
function lastAsked(images: Images): ReadonlySignal<RunnerCard['asked']> {
  const last = signal<RunnerCard['asked']>(undefined)
  let before: RunnerCard['asked'][] = []
  effect(() => {
    const now = images.all.value.map(({ image }) => image.asked.value)
    last.value = now.find((each) => each && !before.includes(each)) ?? last.peek()
    before = now
  })
  return last
}
