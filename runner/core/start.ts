import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { computed } from '@preact/signals-core'
import { kindOf } from '../../shared/protocol/kinds.ts'
import { createAgents } from '../agents/index.ts'
import type { Agents } from '../agents/types.ts'
import { loadFeatures } from '../features/index.ts'
import { readProjectDirs } from '../home/projects.ts'
import { ImageBinding } from '../image/binding.ts'
import type { RunnerOptions } from '../options.ts'
import { readSettings } from '../settings/index.ts'
import { AgentLimit } from '../topics/agent-limit.ts'
import { confinedDirectories } from '../topics/directories.ts'
import { diskVolume } from '../topics/journal/volume.ts'
import { type RunnerContext, type RunnerHooks, startFeatures } from './feature.ts'
import { type OpenImages, openImages } from './images.ts'
import { Runner, type RunnerDeps } from './runner.ts'

/** Starts a runner on this machine's disk and agents. The caller must hold the home's lock. */
export async function startRunner(options: RunnerOptions, agents?: Agents): Promise<Runner> {
  const { dataDir, home = dataDir, root, allowDirs, pharoUrl } = options
  const features = await loadFeatures()
  await mkdir(root, { recursive: true })
  const opened = await openImages(options)
  const { images, vms, reloadImages } = opened
  const context: RunnerContext = {
    ...options,
    agents: agents ?? createAgents({ root, home, pharoUrl }),
    directories: confinedDirectories(root, allowDirs, home, () => readProjectDirs(dataDir)),
    settings: (overrides) => readSettings(root, overrides),
    volume: diskVolume(join(dataDir, 'journal'), options.requireHome),
    images,
    vms,
    reloadImages,
  }
  return new Runner({
    ...context,
    agentLimit: new AgentLimit(),
    ...combine(startFeatures(features, context), opened),
  })
}

/** Joins the hooks of all features, keeping their order. */
function combine(
  all: readonly RunnerHooks[],
  { images, vms, card: imageCard, detach }: OpenImages,
): Pick<
  RunnerDeps,
  'features' | 'queries' | 'news' | 'checkDraft' | 'draftServers' | 'readOffloaded' | 'close'
> {
  return {
    features(topic) {
      const kind = kindOf(topic.id)
      if (kind)
        return all.flatMap(({ hidden }) => (hidden?.kind === kind ? hidden.forTopic(topic) : []))
      const binding = new ImageBinding(images, topic)
      return all.flatMap((hooks) => hooks.forTopic?.(topic, binding) ?? [])
    },
    queries: Object.assign({}, ...all.map(({ queries }) => queries)),
    news: computed(() =>
      Object.assign({ ...imageCard.value }, ...all.map(({ card }) => card?.value)),
    ),
    async checkDraft(draft, dir) {
      for (const hooks of all) await hooks.checkDraft?.(draft, dir)
    },
    draftServers: all.find((hooks) => hooks.draftServers)?.draftServers,
    readOffloaded: all.find((hooks) => hooks.readOffloaded)?.readOffloaded,
    async close() {
      detach()
      await Promise.all(all.map((hooks) => hooks.close?.())).finally(() => vms.close())
    },
  }
}
