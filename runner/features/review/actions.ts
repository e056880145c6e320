import { isAbsolute, normalize, relative, sep } from 'node:path'
import { commentOn, placeOf, reviewPrompt } from '../../../shared/features/review/comments.ts'
import { diffLines } from '../../../shared/features/review/lines.ts'
import type { ChangedFile, FileDiff } from '../../../shared/features/review/schema.ts'
import type { Context } from '../../cli/action.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { accepted } from '../../cli/delivery.ts'
import type { Paint } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { indent, neutralise, oneLine } from '../../cli/terminal/text.ts'
import { saveComment, savedComments } from './comments.ts'

export function showReview(context: Context, name: string, file?: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    if (file !== undefined) {
      const diff = await fetchDiff(open, file)
      const heading = summary(diff, out.paint).join('  ')
      return out.result(diff, [heading, ...numbered(diff, out.paint)].join('\n'))
    }
    const { client, topic } = open
    const { files, more, caveat } = await client.query(topic.runner, 'review', { topic: topic.id })
    out.results(files, table(files.map((each) => summary(each, out.paint))))
    if (caveat) out.note(caveat)
    if (more > 0) out.note(`Up to ${more} more files have changed. Name one to see it.`)
    if (files.length === 0 && !out.json)
      out.note('No files have changed. Changes in the image show in `pharo-relay sync status`.')
  })
}

export function addComment(
  context: Context,
  name: string,
  file: string,
  line: number,
  text: string,
  { removed }: { removed?: boolean },
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const diff = await fetchDiff(open, file)
    const comment = commentOn(diff, { side: removed ? 'old' : 'new', line }, text)
    await saveComment(context, open.topic.id, comment)
    const kept = `Kept for ${oneLine(placeOf(comment))}. Send with \`pharo-relay review send\`.`
    context.out.result(comment, kept)
  })
}

export function listComments(context: Context, name: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async ({ topic }) => {
    const { comments } = await savedComments(context, topic.id)
    for (const comment of comments) {
      const heading = out.paint.bold(oneLine(placeOf(comment)))
      out.result(comment, `${heading}\n${indent(neutralise(comment.text), '  ')}`)
    }
    if (comments.length === 0 && !out.json)
      out.note('No comments are waiting. Add one with `pharo-relay review comment`.')
  })
}

export function sendComments(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async ({ topic, info }) => {
    const { comments, drop } = await savedComments(context, topic.id)
    const sent = topic.prompt(reviewPrompt(comments))
    await accepted(sent)
    await drop()
    context.out.result({ topic: topic.id, turn: sent.id }, `Sent to ${oneLine(info.title)}.`)
  })
}

export function discardComments(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async ({ topic }) => {
    const { comments, drop } = await savedComments(context, topic.id)
    await drop()
    context.out.result({ discarded: comments.length }, `Comments dropped: ${comments.length}.`)
  })
}

function fetchDiff({ client, topic, info }: ConnectedTopic, file: string): Promise<FileDiff> {
  const typed = isAbsolute(file) && info.dir ? relative(info.dir, file) : normalize(file)
  const path = typed.replaceAll(sep, '/')
  return client.query(topic.runner, 'reviewFile', { topic: topic.id, path })
}

function summary(file: ChangedFile, { green, red, dim }: Paint): string[] {
  const { change, added, removed, from, path, omitted } = file
  const name = oneLine(from ? `${from} → ${path}` : path)
  const note = omitted ? dim(` (${oneLine(omitted)})`) : ''
  return [change, green(`+${added}`), red(`-${removed}`), name + note]
}

function numbered({ hunks }: FileDiff, { green, red, dim }: Paint): string[] {
  const styles = { added: ['+', green], removed: ['-', red], same: [' ', String] } as const
  return diffLines(hunks).flatMap(({ line, change, code, afterGap }) => {
    const [sign, colour] = styles[change]
    const row = `${dim(String(line).padStart(5))} ${colour(sign + neutralise(code))}`
    return afterGap ? [dim('    ⋮'), row] : [row]
  })
}
