import { computed, signal } from '@preact/signals-core'
import {
  type Difference,
  isForeign,
  nameOfAuthor,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import type { ControlParams } from '../../../shared/protocol/controls.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { abortAfter, unlessSlow } from '../../image/unless-slow.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { compare } from './compare.ts'
import { describeInFull, fitResult, namesOf } from './describe.ts'
import { Revisions } from './revision.ts'
import type { Decisions, Sync } from './sync.ts'
import { boundSync, type TopicSync, takeNews } from './topic-sync.ts'
import { markUsed, showConflicts } from './watched-topic.ts'
import type { Watcher, Watchers } from './watcher.ts'

export function syncFeature(parts: TopicSync, watchers: Watchers): TopicFeature {
  const { topic, binding, folder } = parts
  const current = signal(watchers.of(binding.image))
  const revisions = new Revisions(
    parts,
    computed(() => current.value.revision.value),
  )
  const patterns = (): string[] => topic.card().packages
  current.peek().add(parts)
  const stopFollowing = binding.follow(watcher)

  /** The watcher of the topic's image. If that is another image than before, the topic moves. */
  function watcher(): Watcher {
    const wanted = watchers.of(binding.image)
    if (wanted === current.peek()) return wanted
    current.peek().remove(parts)
    wanted.add(parts)
    current.value = wanted
    return wanted
  }

  /** A query has no effects, so it binds nothing; `use` is here to say what is in the way. */
  async function unboundSync(): Promise<Sync> {
    if (!binding.find()) await binding.use()
    return folder()
  }

  /** Without an early look, the first edit on either side would have nothing to be measured from. */
  async function noteAgreement(): Promise<void> {
    if (!binding.find()) return
    const look = folder().then((sync) => sync.look(patterns()))
    await unlessSlow(topic.clock, look)
  }

  function checkSoon(): void {
    void watcher()
      .folderOf(parts)
      .then((each) => each?.checkSoon())
  }

  async function setPackages(typed: readonly string[]): Promise<void> {
    const packages = [...new Set(typed.map((pattern) => pattern.trim()).filter(Boolean))]
    const listed = topic.recorder.head.watch?.outside ?? []
    amendCard(topic.recorder, { packages })
    const outside = listed.filter((name) => !matchesAny(packages, name))
    topic.recorder.setHead({ watch: { outside } })
    await noteAgreement()
    checkSoon()
  }

  async function finish(result: SyncResult, keep: Decisions): Promise<SyncResult> {
    const exported = result.applied.filter(({ id, side }) => (keep[id] ?? side) === 'image')
    const folderWatcher = await watcher().folderOf(parts)
    folderWatcher?.synced(result, exported)
    return fitResult(result)
  }

  return {
    queries: {
      async syncStatus() {
        const sync = await unboundSync()
        const report = await abortAfter(topic.clock, LIMITS.queryMs, (signal) =>
          sync.status(patterns(), signal),
        )
        const inFolder = await sync.packagesInFolder()
        return { ...report, skipped: inFolder.filter((name) => !report.packages.includes(name)) }
      },
      async syncDiffs({ ids }) {
        const wanted = new Set(ids)
        const sync = await unboundSync()
        const pairs = await abortAfter(topic.clock, LIMITS.queryMs, (signal) =>
          sync.look(patterns(), signal),
        )
        return describeInFull(pairs.flatMap(compare).filter(({ id }) => wanted.has(id)))
      },
      revision: ({ after }) => revisions.next(after),
      alwaysExport: () => watcher().alwaysExports(parts),
    },
    controls: {
      async sync(params) {
        const sync = await boundSync(parts)
        const keep = await decisionsOf(sync, patterns(), params)
        return finish(await sync.apply(params.direction, patterns(), keep), keep)
      },
      async takeChanges({ ids, from }) {
        const sync = await boundSync(parts)
        const { differences, paused, dir } = await sync.status(patterns())
        if (paused) throw new Problem('conflict', paused)
        const isTheirs = ({ author }: Difference): boolean =>
          author !== undefined && isForeign({ author }, dir) && nameOfAuthor(author) === from
        const theirs = new Set(differences.filter(isTheirs).map(({ id }) => id))
        if (!ids.every((id) => theirs.has(id))) {
          const cause = `The image no longer has that change by ${from}`
          throw new Problem('conflict', `${cause}. Nothing was taken. Look at the sync again.`)
        }
        const keep = Object.fromEntries(ids.map((id) => [id, 'image' as const]))
        return finish(await sync.decide(patterns(), keep), keep)
      },
      setPackages: ({ packages }) => setPackages(packages),
      async adoptPackage({ name }) {
        // No patterns stand for the folder's packages, which the first pattern would drop.
        const own = patterns().length > 0 ? patterns() : await (await folder()).packagesInFolder()
        await setPackages([...own, name])
      },
      async setAlwaysExport({ on }, by) {
        // The setting belongs to an image, so turning it on needs to know which.
        if (on && !topic.recorder.head.image) await binding.use()
        await watcher().setAlwaysExport(parts, on)
        const text = `${by.name} turned "Always export" ${on ? 'on' : 'off'} for this folder.`
        postNotice(topic.recorder, 'info', text)
        if (!on) return
        markUsed(topic)
        checkSoon()
      },
    },
    async directoryChosen() {
      showConflicts(topic, 0)
      await watcher().folderOf(parts)
      await noteAgreement()
    },
    beforeTurn({ blocks }) {
      markUsed(topic)
      const text = takeNews(topic)
      if (text) blocks.push({ type: 'text', text })
    },
    turnEnded: checkSoon,
    stop() {
      stopFollowing()
      current.peek().remove(parts)
      revisions.stop()
    },
  }
}

/** The side to keep for each difference. Another folder's change is taken only by `takeChanges`. */
export async function decisionsOf(
  sync: Sync,
  patterns: readonly string[],
  { keep = {}, keepAll }: ControlParams<'sync'>,
): Promise<Decisions> {
  if (!keepAll && !Object.values(keep).includes('image')) return keep
  const { differences, dir, paused } = await sync.status(patterns)
  if (paused) throw new Problem('conflict', paused)
  const conflicts = differences.filter(({ side }) => side === 'conflict')
  const blanket = keepAll && Object.fromEntries(conflicts.map(({ id }) => [id, keepAll]))
  const decisions = { ...blanket, ...keep }
  const taken = differences.filter((each) => decisions[each.id] === 'image' && isForeign(each, dir))
  const author = taken[0]?.author
  if (!author) return decisions
  const cause = `The image has ${namesOf(taken)} from work for another folder, by ${nameOfAuthor(author)}`
  const remedy = 'Take it by its author with `pharo-relay sync take`, or keep the files.'
  throw new Problem('conflict', `${cause}. Nothing was changed. ${remedy}`)
}
