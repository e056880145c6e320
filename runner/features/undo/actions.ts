import { nameOfAuthor } from '../../../shared/features/sync/schema.ts'
import { planUndo, syncHistory } from '../../../shared/features/undo/client.ts'
import { describeReplaced } from '../../../shared/features/undo/describe.ts'
import type { HistoryLine, UndoQuestion } from '../../../shared/features/undo/schema.ts'
import type { ChangesEntry } from '../../../shared/features/undo/state.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { canAsk, confirms } from '../../cli/terminal/question.ts'
import { table } from '../../cli/terminal/table.ts'
import { ago, indent, neutralise, oneLine } from '../../cli/terminal/text.ts'
import { paintDiff, printItem } from '../../cli/transcript/lines.ts'

interface TurnOption {
  readonly turn?: number
}

interface UndoOptions extends TurnOption {
  readonly unsure?: 'keep' | 'undo'
  readonly take?: string[]
}

export function undoChanges(context: Context, name: string, options: UndoOptions): Promise<void> {
  return withTopic(context, name, async (open) => {
    const { item, questions } = await planUndo(open.client, open.topic, options.turn)
    const take = await choose(context.out, questions, options)
    printChanges(context.out, await control(open, 'undoChanges', { item, take }))
  })
}

export function redoChanges(context: Context, name: string, { turn }: TurnOption): Promise<void> {
  return withTopic(context, name, async (open) => {
    printChanges(context.out, await control(open, 'redoChanges', { item: turn }))
  })
}

export function showHistory(context: Context, name: string, id: string | undefined): Promise<void> {
  const { out } = context
  return withTopic(context, name, async ({ client, topic }) => {
    if (id !== undefined) {
      return showEntry(
        out,
        await client.query(topic.runner, 'syncHistoryEntry', { topic: topic.id, id }),
      )
    }
    const entries: HistoryLine[] = []
    for await (const entry of syncHistory(client, topic)) entries.push(entry)
    const rows = entries.map((entry) => [
      entry.id,
      out.paint.dim(ago(entry.at)),
      entry.cause,
      oneLine(describeReplaced(entry)),
    ])
    out.results(entries, table(rows))
    if (entries.length === 0 && !out.json) out.note('Nothing has been overwritten or deleted.')
  })
}

export function restoreVersions(
  context: Context,
  name: string,
  id: string,
  { only }: { only?: string[] },
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const entry = await control(open, 'restoreHistory', { id, only })
    context.out.result(entry, `Restored ${oneLine(describeReplaced(entry))}.`)
  })
}

/** The names of the doubtful changes to undo as well. Undefined where nothing was asked. */
async function choose(
  out: Output,
  questions: readonly UndoQuestion[],
  { unsure, take }: UndoOptions,
): Promise<string[] | undefined> {
  if (unsure === 'undo')
    return questions.flatMap(({ kind, name }) => (kind === 'stays' ? [] : name))
  if (take || unsure) return take ?? []
  if (questions.length === 0) return undefined
  if (out.json || !canAsk()) {
    for (const question of questions) showQuestion(out, question)
    const remedy =
      'Give `--unsure keep` to leave them, `--unsure undo`, or `--take NAME` for each to undo.'
    throw new Problem('conflict', `Nothing was undone, since these need your decision. ${remedy}`)
  }
  const chosen: string[] = []
  for (const question of questions) {
    showQuestion(out, question)
    if (question.kind !== 'stays' && (await confirms('Undo this too?'))) chosen.push(question.name)
  }
  if (await confirms('Undo the turn, and leave what you did not choose?')) return chosen
  throw new Problem('failed', 'Nothing was undone.')
}

function showQuestion(out: Output, question: UndoQuestion): void {
  const { name, reason, diff } = question
  const heading = `${out.paint.bold(oneLine(name))} ${out.paint.dim(oneLine(reason))}`
  out.result(question, `${heading}\n${paintDiff(neutralise(diff), out.paint)}`.trimEnd())
}

function showEntry(out: Output, entry: HistoryLine): void {
  const parts = entry.items.map(({ name, side, author, text = '(binary)' }) => {
    const origin = `in the ${side}${author ? `, by ${nameOfAuthor(author)}` : ''}`
    const heading = `${out.paint.bold(oneLine(name))} ${out.paint.dim(oneLine(origin))}`
    return `${heading}\n${indent(neutralise(text).trimEnd(), '  ')}`
  })
  out.result(entry, parts.join('\n\n'))
  const more = entry.count - entry.items.length
  if (more > 0 && !out.json) out.note(`And ${more} more.`)
}

function printChanges(out: Output, entry: ChangesEntry): void {
  printItem({ kind: 'changes', ...entry }, out)
}
