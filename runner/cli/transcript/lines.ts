import type { Body, Content } from '../../../shared/protocol/content.ts'
import type { Approval, ToolStatus } from '../../../shared/protocol/entries.ts'
import { describeItem, describeVerdict } from '../../../shared/transcript/describe.ts'
import { withoutLineNumbers } from '../../../shared/transcript/hunks.ts'
import { type Item, isInToolRow } from '../../../shared/transcript/items.ts'
import type { Output, Paint } from '../terminal/output.ts'
import { indent, neutralise, oneLine } from '../terminal/text.ts'

const TOOL_MARKS: Record<ToolStatus, (paint: Paint) => string> = {
  pending: ({ dim }) => dim('○'),
  running: ({ cyan }) => cyan('▸'),
  completed: ({ green }) => green('✓'),
  failed: ({ red }) => red('✗'),
  cancelled: ({ dim }) => dim('⊘'),
}

/** A turn that ends well needs no line to say so. */
export function isShown(item: Item): boolean {
  return item.kind !== 'turnEnd' || item.reason !== 'done'
}

export function printItem(item: Item, out: Output): void {
  if (!out.json && isInToolRow(item)) return
  const gap = item.kind === 'human' ? '\n' : ''
  out.result(itemJson(item), out.json ? '' : gap + itemText(item, out.paint))
}

function itemJson(item: Item): object {
  const line = { id: String(item.item), kind: item.kind, text: describeItem(item), at: item.at }
  switch (item.kind) {
    case 'human':
      return { ...line, turn: item.turn, by: item.by?.name }
    case 'tool':
      return { ...line, status: item.status, answer: item.approval }
    case 'approval':
      return {
        ...line,
        approval: item.approval.id,
        open: !item.verdict,
        question: item.approval.question,
        values: item.verdict?.values,
      }
    case 'system':
      return { ...line, level: item.level }
    case 'turnEnd':
      return { ...line, kind: 'system', reason: item.reason }
    default:
      return line
  }
}

export function itemText(item: Item, paint: Paint): string {
  const text = neutralise(describeItem(item)).trimEnd()
  switch (item.kind) {
    case 'human':
      return indent(paint.bold(text), paint.cyan('> '))
    case 'agent':
      return text
    case 'thought':
      return paint.dim(paint.italic(indent(text, '~ ')))
    case 'tool': {
      const answer = item.approval ? ` ${paint.dim(`→ ${oneLine(item.approval)}`)}` : ''
      return `${TOOL_MARKS[item.status](paint)} ${oneLine(text)}${answer}`
    }
    case 'approval': {
      const verdict = item.verdict ? describeVerdict(item.verdict) : 'waiting for an answer'
      const title = oneLine(item.approval.title)
      return `${paint.yellow('?')} ${title} ${paint.dim(`→ ${oneLine(verdict)}`)}`
    }
    case 'system':
      return { info: paint.dim, warning: paint.yellow, error: paint.red }[item.level](`! ${text}`)
    case 'turnEnd':
      return (item.reason === 'failed' ? paint.red : paint.yellow)(`■ ${text}`)
    default:
      return paint.dim(`± ${oneLine(text)}`)
  }
}

/** All that an approval would allow. `read` gives the whole of a body that the log has cut short. */
export async function approvalText(
  { title, input, content }: Approval,
  read: (body: Body) => Promise<string>,
  paint: Paint,
): Promise<string> {
  const describe = async (part: Content): Promise<string> => {
    if (part.type === 'image') return paint.dim('(an image)')
    const text = neutralise(await read(part.body)).trimEnd()
    return part.type === 'diff'
      ? `${paint.bold(oneLine(part.path))}\n${paintDiff(withoutLineNumbers(text), paint)}`
      : text
  }
  // The input of an edit only repeats its diff.
  const showInput = input && !content.some(({ type }) => type === 'diff')
  const parts: Content[] = showInput ? [{ type: 'text', body: input }, ...content] : content
  const details = (await Promise.all(parts.map(describe))).map((part) => indent(part, '  │ '))
  return [`${paint.yellow('?')} ${paint.bold(oneLine(title))}`, ...details].join('\n')
}

export function paintDiff(hunks: string, { green, red, dim }: Paint): string {
  const colours: Record<string, (line: string) => string> = { '+': green, '-': red, '@': dim }
  return hunks.replace(/^.+/gm, (line) => colours[line.charAt(0)]?.(line) ?? line)
}
