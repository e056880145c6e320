import { Problem } from '../../../shared/protocol/problem.ts'
import type { Difference, SyncReport } from '../../../shared/protocol/sync.ts'
import type { Context } from '../action.ts'
import { type OpenTopic, withTopic } from '../connection.ts'
import { control } from '../delivery.ts'
import { LiveOutput } from '../terminal/live-output.ts'
import type { Output, Paint } from '../terminal/output.ts'
import { table } from '../terminal/table.ts'
import { neutralise, oneLine } from '../terminal/text.ts'
import { paintDiff, printItem } from '../transcript/lines.ts'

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
  return withTopic(context, name, async (open) => {
    const report = await statusOf(open)
    list(context.out, report.differences)
    sumUp(context.out, report)
  })
}

export function showDiff(context: Context, name: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const report = await statusOf(open)
    for (const difference of report.differences) {
      const heading = `${out.paint.bold(oneLine(difference.name))} ${SIDES[difference.side](out.paint)}`
      out.result(difference, `${heading}\n${paintDiff(neutralise(difference.diff), out.paint)}`)
    }
    sumUp(out, report)
  })
}

export function importChanges(context: Context, name: string, options: KeepOption): Promise<void> {
  return sync(context, name, 'import', options)
}

export function exportChanges(context: Context, name: string, options: KeepOption): Promise<void> {
  return sync(context, name, 'export', options)
}

export function undoChanges(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await open.topic.loadAll()
    const changes = open.topic.items
      .peek()
      .findLast((item) => item.kind === 'changes' && !item.undone)
    if (changes?.kind !== 'changes') {
      throw new Problem('notFound', 'No turn of this topic has changes left to undo.')
    }
    await control(open, 'undoChanges', { item: changes.item })
    printItem({ ...changes, undone: true }, context.out)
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
  const { out } = context
  return withTopic(context, name, async (open) => {
    const conflicts = side ? (await statusOf(open)).differences.filter(isConflict) : []
    const keep = side && Object.fromEntries(conflicts.map(({ id }) => [id, side]))
    const { applied, unlisted } = await new LiveOutput(out.json).during(
      'Syncing…',
      control(open, 'sync', { direction, keep }),
    )
    list(out, applied)
    if (unlisted?.applied) out.note(`And ${unlisted.applied} more.`)
    if (!out.json)
      out.note(applied.length > 0 ? `The ${direction} is done.` : `Nothing to ${direction}.`)
  })
}

function statusOf({ client, topic }: OpenTopic): Promise<SyncReport> {
  return client.query(topic.runner, 'syncStatus', { topic: topic.id })
}

function isConflict({ side }: Difference): boolean {
  return side === 'conflict'
}

function list(out: Output, differences: readonly Difference[]): void {
  const rows = differences.map(({ side, change, name }) => [
    change,
    SIDES[side](out.paint),
    oneLine(name),
  ])
  out.results(
    differences.map(({ diff: _, ...rest }) => rest),
    table(rows),
  )
}

function sumUp(out: Output, { paused, packages, differences, dir }: SyncReport): void {
  if (paused) throw new Problem('conflict', paused)
  if (out.json) return
  if (packages.length === 0)
    out.note(
      `This topic names no packages, and ${dir} holds none. Name some with \`pharo-relay topic packages\`.`,
    )
  else if (differences.length === 0) out.note('The image and the files agree.')
  if (differences.some(isConflict)) out.note('Decide conflicts in the web app, or with --keep.')
}
