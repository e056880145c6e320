import { fitDecisions, withWholeDiffs } from '../../../shared/features/sync/client.ts'
import { describeLoad } from '../../../shared/features/sync/load.ts'
import {
  type ChangeAuthor,
  type Difference,
  isForeign,
  nameOfAuthor,
  type SyncReport,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Output, Paint } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { neutralise, oneLine, shortId } from '../../cli/terminal/text.ts'
import { paintDiff } from '../../cli/transcript/lines.ts'

interface KeepOption {
  readonly keep?: 'image' | 'files'
}

const SIDES: Record<Difference['side'], (paint: Paint) => string> = {
  image: (paint) => paint.cyan('in the image'),
  files: (paint) => paint.green('in the files'),
  conflict: (paint) => paint.red('conflict'),
  lost: (paint) => paint.yellow('lost by the image'),
}

export function showStatus(context: Context, name: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const report = await statusOf(open)
    list(out, report.differences)
    sumUp(out, open, report)
    // A runner of 0.1.0 cannot say.
    if (!out.json && (await alwaysExports(open).catch(() => false))) {
      const command = `pharo-relay sync always ${shortId(open.topic.id)} off`
      out.note(`"Always export" is on for this folder. \`${command}\` turns it off.`)
    }
  })
}

export function showDiff(context: Context, name: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const report = await statusOf(open)
    const differences = await withWholeDiffs(open.client, open.topic, report.differences)
    for (const difference of differences) {
      const { side, diff } = difference
      const words = [out.paint.bold(oneLine(difference.name)), SIDES[side](out.paint)]
      const heading = [...words, remarksOn(difference)].filter(Boolean).join(' ')
      out.result(difference, `${heading}\n${paintDiff(neutralise(diff), out.paint)}`)
    }
    const gone = report.differences.length - differences.length
    if (gone > 0) out.note(`${gone} more changed while this was being read. Run it again.`)
    sumUp(out, open, report)
  })
}

export function importChanges(context: Context, name: string, options: KeepOption): Promise<void> {
  return sync(context, name, 'import', options)
}

export function exportChanges(context: Context, name: string, options: KeepOption): Promise<void> {
  return sync(context, name, 'export', options)
}

export function takeChanges(
  context: Context,
  name: string,
  definitions: string[],
  { from }: { from: string },
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const { differences, paused, dir } = await statusOf(open)
    if (paused) throw new Problem('conflict', paused)
    const theirs = differences.filter((each) => isForeign(each, dir) && isNamed(each.author, from))
    const missing = definitions.filter((wanted) => !theirs.some((each) => each.name === wanted))
    const taken = theirs.filter((each) => definitions.includes(each.name))
    const author = taken[0]?.author
    if (missing.length > 0 || !author) {
      const cause = `The image has no change to ${missing.join(', ')} that "${from}" made for another folder`
      throw new Problem('notFound', `${cause}. \`pharo-relay sync status\` names each author.`)
    }
    const params = { ids: taken.map(({ id }) => id), from: nameOfAuthor(author) }
    await carry(context.out, 'export', control(open, 'takeChanges', params))
  })
}

export function alwaysExport(context: Context, name: string, state?: 'on' | 'off'): Promise<void> {
  return withTopic(context, name, async (open) => {
    if (state) await control(open, 'setAlwaysExport', { on: state === 'on' })
    const on = await alwaysExports(open)
    const text = `"Always export" is ${on ? 'on' : 'off'} for this topic's folder and image.`
    context.out.result({ alwaysExport: on }, text)
  })
}

export function rebind(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await control(open, 'rebindImage', {})
    const { image = '' } = open.topic.head.peek()
    context.out.result({ image }, `The topic now belongs to ${oneLine(image)}.`)
  })
}

function sync(
  context: Context,
  name: string,
  direction: 'import' | 'export',
  { keep: side }: KeepOption,
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const conflicts = side ? (await statusOf(open)).differences.filter(isConflict) : []
    const decisions = side && fitDecisions(conflicts.map(({ id }) => [id, side]))
    try {
      await carry(context.out, direction, control(open, 'sync', { direction, ...decisions }))
    } catch (error) {
      // The runner's words are for every device, so they name no flag.
      if (side || !isProblem(error, 'conflict') || !(await hasConflicts(open))) throw error
      throw new Problem('conflict', `${error.message} Give --keep image or --keep files.`)
    }
  })
}

/** Prints what a sync did. It fails if anything did not load. */
async function carry(
  out: Output,
  direction: 'import' | 'export',
  syncing: Promise<SyncResult>,
): Promise<void> {
  const result = await new LiveOutput(out.json).during('Syncing…', syncing)
  const { applied, unlisted, renamed = [], notLoaded = [], after } = result
  list(out, applied)
  if (unlisted?.applied) out.note(`And ${unlisted.applied} more.`)
  for (const { from, to } of renamed) out.note(`Renamed the package ${from} to ${to}.`)
  for (const line of describeLoad(result)) out.note(line)
  if (notLoaded.length > 0) {
    const count = notLoaded.length + (unlisted?.notLoaded ?? 0)
    const cause = `The import failed for ${count} ${count === 1 ? 'definition' : 'definitions'}`
    throw new Problem('failed', `${cause}. Mend the files, and import again.`)
  }
  if (out.json) return
  if (applied.length + renamed.length > 0) out.note(`The ${direction} is done.`)
  else out.note(after.packages.length > 0 ? `Nothing to ${direction}.` : noPackages(after))
}

function statusOf({ client, topic }: ConnectedTopic): Promise<SyncReport> {
  return client.query(topic.runner, 'syncStatus', { topic: topic.id })
}

function hasConflicts(open: ConnectedTopic): Promise<boolean> {
  return statusOf(open).then(
    ({ paused, differences }) => !paused && differences.some(isConflict),
    () => false,
  )
}

function alwaysExports({ client, topic }: ConnectedTopic): Promise<boolean> {
  return client.query(topic.runner, 'alwaysExport', { topic: topic.id })
}

function isConflict({ side }: Difference): boolean {
  return side === 'conflict'
}

/** A topic is named by its whole title or by its id, and any other author by its folder. */
function isNamed(author: ChangeAuthor | undefined, name: string): boolean {
  if (author?.kind !== 'topic') return author?.kind === 'client' && author.folder === name
  return [author.title, author.id, shortId(author.id)].includes(name)
}

function remarksOn({ side, author, movedFrom }: Difference): string {
  const remarks = movedFrom ? [`moved from ${movedFrom}`] : []
  if (author && author.kind !== 'unknown') {
    remarks.push(`${side === 'image' ? '' : "the image's version is "}by ${nameOfAuthor(author)}`)
  }
  return remarks.length > 0 ? `(${oneLine(remarks.join('; '))})` : ''
}

function list(out: Output, differences: readonly Difference[]): void {
  const rows = differences.map((each) => [
    each.change,
    SIDES[each.side](out.paint),
    `${oneLine(each.name)} ${remarksOn(each)}`.trimEnd(),
  ])
  out.results(
    differences.map(({ diff: _diff, partial: _partial, ...rest }) => rest),
    table(rows),
  )
}

function sumUp(out: Output, { topic }: ConnectedTopic, report: SyncReport): void {
  const { paused, packages, differences, skipped = [], dir } = report
  if (paused) throw new Problem('conflict', paused)
  if (out.json) return
  if (packages.length === 0) out.note(noPackages(report))
  else if (differences.length === 0) out.note('The image and the files agree.')
  if (skipped.length > 0) {
    out.note(`Not compared, since the topic's packages leave them out: ${skipped.join(', ')}.`)
  }
  if (differences.some(isConflict)) out.note('Decide conflicts in the web app, or with --keep.')
  if (differences.some((each) => isForeign(each, dir))) {
    const command = `pharo-relay sync take ${shortId(topic.id)} DEFINITION --from AUTHOR`
    out.note(`The image holds work for another folder. Only \`${command}\` writes it to this one.`)
  }
}

function noPackages({ dir }: SyncReport): string {
  const cause = `Neither the image nor ${dir} holds a package that this topic syncs`
  return `${cause}. Name some with \`pharo-relay topic packages\`.`
}
