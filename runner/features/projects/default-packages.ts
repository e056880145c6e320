import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import { type ImageBinding, workFolderOf } from '../../image/binding.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { unloadedIn } from './folder.ts'

const KEY = 'projects.defaultPackages'
const NAMES_TOLD = 10

/** The packages that the folder had when the topic came to it, and those that the topic was given. */
const Defaulted = z.object({ found: z.array(z.string()), given: z.array(z.string()) })

/**
 * Gives a topic that names no packages those that its folder's baseline loads. They follow the
 * folder until someone sets them. A package made later counts even before the baseline names it.
 */
export function defaultPackagesFeature(topic: TopicContext, binding: ImageBinding): TopicFeature {
  const { recorder } = topic
  const has = (packages: readonly string[]): boolean =>
    isDeepStrictEqual(topic.card().packages, packages)
  const sourceDir = async (): Promise<string> => workFolderOf(await topic.directory())

  function stillDefaulted(): z.infer<typeof Defaulted> | undefined {
    const defaulted = recorder.local(KEY, Defaulted)
    return defaulted && has(defaulted.given) ? defaulted : undefined
  }

  /** Returns the packages that it left out. */
  async function update(): Promise<string[]> {
    if (!stillDefaulted()) return []
    const srcDir = await sourceDir()
    const unloaded = await unloadedIn(srcDir, binding.image.status.peek()).catch((error) => {
      // The sync reports a baseline that does not parse.
      if (!(error instanceof Problem)) throw error
    })
    const defaulted = stillDefaulted()
    if (!unloaded || !defaulted) return []
    const leftOut = unloaded.filter((name) => defaulted.found.includes(name))
    // No names stand for all of the folder's packages.
    const given =
      leftOut.length > 0 ? packagesIn(srcDir).filter((name) => !leftOut.includes(name)) : []
    if (has(given)) return leftOut
    recorder.setLocal(KEY, { ...defaulted, given })
    amendCard(recorder, { packages: given })
    return leftOut
  }

  async function follow(): Promise<void> {
    await update()
  }

  return {
    async directoryChosen() {
      const { packages: given } = topic.card()
      if (given.length > 0 && !stillDefaulted()) return
      recorder.setLocal(KEY, { found: packagesIn(await sourceDir()), given })
      const leftOut = await update()
      if (leftOut.length === 0 || has(given)) return
      const names = listNames(leftOut, NAMES_TOLD)
      postNotice(
        recorder,
        'info',
        `Left alone, since the baseline does not load them here: ${names}.`,
      )
    },
    beforeTurn: follow,
    afterTurn: follow,
  }
}
