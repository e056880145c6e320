// A refactoring is made in the image and exported at once. It starts only where the files hold the
// same code, since the engine cannot see a sender that has not been imported.
import type { Refactoring, RefactoringPreview } from '../../../shared/features/refactor/index.ts'
import {
  type Difference,
  isForeign,
  type SyncReport,
} from '../../../shared/features/sync/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import { hunksOf } from '../../agents/content.ts'
import type { Image } from '../../image/types.ts'
import { classOfKey, type Sync, type TopicSync } from '../sync/index.ts'
import { type Edit, type Plan, runEngine } from './engine.ts'

/** For all the diffs of one preview. */
const PREVIEW_CHARS = 256 * 1024

/** Has no effect. Throws whatever would stop the refactoring. */
export async function previewRefactoring(
  { topic, binding, folder }: TopicSync,
  refactoring: Refactoring,
): Promise<RefactoringPreview> {
  const image = binding.peek()
  const report = await (await folder()).status(topic.card().packages)
  const { fingerprint, edits, warnings } = await planFor(image, refactoring, report)
  let room = PREVIEW_CHARS
  const diffs = edits
    .map(({ name, before, after }) => ({ name, diff: hunksOf(before, after) }))
    .filter(({ name, diff }) => {
      room -= name.length + diff.length
      return room >= 0
    })
  return { fingerprint, diffs, count: edits.length, warnings }
}

/** Makes the changes that were previewed, in image and files. Returns the definitions' names. */
export async function applyRefactoring(
  { topic, binding, folder }: TopicSync,
  refactoring: Refactoring,
  fingerprint: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const [image, sync] = [await binding.use(), await folder()]
  const patterns = topic.card().packages
  return sync.inTurn(async () => {
    const before = await sync.status(patterns)
    const plan = await planFor(image, refactoring, before)
    refuseIfChanged(plan, fingerprint)
    signal?.throwIfAborted()
    const made = await runEngine(image, refactoring, before.packages, fingerprint).catch(
      (error) => {
        const remedy = 'The image may hold part of it, and the files hold none. Look at the sync.'
        throw new Problem('failed', `The refactoring did not finish. ${messageOf(error)} ${remedy}`)
      },
    )
    refuseIfChanged(made, fingerprint)
    await exportSince(before, sync, patterns).catch((error) => {
      const cause = `The image is refactored, but the files are not. ${messageOf(error)}`
      throw new Problem('conflict', `${cause} Sync to finish.`)
    })
    return plan.edits.map(({ name }) => name)
  }, signal)
}

async function planFor(image: Image, refactoring: Refactoring, report: SyncReport): Promise<Plan> {
  const { paused, packages, differences } = report
  if (paused) throw new Problem('conflict', `Sync is paused. ${paused}`)
  refuseUnsynced(
    differences.filter(({ side }) => side !== 'image'),
    'Import',
  )
  const plan = await runEngine(image, refactoring, packages)
  if (plan.edits.length === 0) throw new Problem('invalid', 'That refactoring changes nothing.')
  refuseOutside(plan.edits, packages)
  const edited = new Set(plan.edits.map(({ name }) => name))
  refuseUnsynced(
    differences.filter(({ name }) => edited.has(name) || edited.has(classOfKey(name))),
    'Export',
  )
  return plan
}

function refuseUnsynced(differences: readonly Difference[], verb: 'Import' | 'Export'): void {
  if (differences.length === 0) return
  const cause = `The image and the files differ in ${listNames(differences.map(({ name }) => name))}`
  throw new Problem('conflict', `Nothing was changed. ${cause}. ${verb} first.`)
}

/** A change to another package would reach no file, and no undo could take it back. */
function refuseOutside(edits: readonly Edit[], packages: readonly string[]): void {
  const outside = edits.filter((edit) => !packages.includes(edit.package))
  if (outside.length === 0) return
  const names = listNames(outside.map((edit) => `${edit.name} (${edit.package})`))
  const cause = `It would change ${names}, outside the topic's packages`
  throw new Problem('conflict', `Nothing was changed. ${cause}. Add those packages to the topic.`)
}

function refuseIfChanged(plan: Plan, fingerprint: string): void {
  if (plan.fingerprint === fingerprint) return
  throw new Problem(
    'conflict',
    'Nothing was changed. The code differs from the preview. Preview it again.',
  )
}

/** Exports what has changed since `before`, and leaves the image's older edits where they are. */
async function exportSince(before: SyncReport, sync: Sync, patterns: string[]): Promise<void> {
  const known = new Set(before.differences.map(({ id }) => id))
  function newIn({ paused, differences, dir }: SyncReport): Difference[] {
    if (paused) throw new Problem('conflict', paused)
    return differences.filter(
      (each) => !known.has(each.id) && each.side !== 'files' && !isForeign(each, dir),
    )
  }
  const made = newIn(await sync.status(patterns)).filter(({ side }) => side === 'image')
  const keep = Object.fromEntries(made.map(({ id }) => [id, 'image' as const]))
  const left = newIn((await sync.decide(patterns, keep)).after).map(({ name }) => name)
  if (left.length > 0) throw new Problem('conflict', `They differ in ${listNames(left)}.`)
}
