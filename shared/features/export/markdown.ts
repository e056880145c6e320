import { fenced } from '../../support/fenced.ts'
import { withoutLineNumbers } from '../../transcript/hunks.ts'
import type { ExportedContent, ExportedItem, ExportedTopic } from './export.ts'

const HEADINGS: Partial<Record<ExportedItem['kind'], string>> = {
  human: 'Prompt',
  agent: 'Agent',
  thought: 'Thought',
  tool: 'Tool',
  approval: 'Approval',
  system: 'Notice',
  changes: 'Changes',
  turnEnd: 'End of turn',
}

/** What others wrote is fenced or escaped: it cannot run, fetch an image or pass for a heading. */
export async function* toMarkdown(
  topic: ExportedTopic,
  items: AsyncIterable<ExportedItem>,
): AsyncGenerator<string> {
  const facts = Object.entries({
    Agent: topic.agent,
    Directory: topic.dir,
    Packages: topic.packages.join(', '),
    Created: topic.createdAt,
    Goal: topic.goal?.text,
    Missing: topic.unreadableRows > 0 && `${topic.unreadableRows} rows that could not be read`,
  }).flatMap(([label, value]) => (value ? `- ${label}: ${inline(value)}\n` : []))
  yield `# ${inline(topic.title)}\n\n${facts.join('')}`
  if (topic.goal?.result) yield `\n## Result\n\n${fenced(topic.goal.result, 'markdown')}\n`
  for await (const item of items) {
    if (item.kind !== 'turnEnd' || item.status !== 'done') yield `\n${section(item).join('\n\n')}\n`
  }
}

function section({
  kind,
  at,
  text,
  by,
  status,
  attachments = [],
  input,
  content = [],
}: ExportedItem): string[] {
  const heading = [HEADINGS[kind] ?? kind, by, status, at].filter(Boolean).join(' · ')
  const isMessage = kind === 'human' || kind === 'agent' || kind === 'thought'
  return [
    `${isMessage ? '##' : '###'} ${inline(heading)}`,
    fenced(text, isMessage ? 'markdown' : 'text'),
    ...attachments.map((name) => `Attached: ${inline(name)}`),
    ...(input ? ['Input:', fenced(input, 'text')] : []),
    ...content.flatMap((part) => blocksOf(part, kind)),
  ]
}

function blocksOf(part: ExportedContent, kind: ExportedItem['kind']): string[] {
  switch (part.type) {
    case 'text':
      return ['Output:', fenced(part.text, 'text')]
    case 'diff': {
      // The runner made a turn's changes from whole files, so their numbers are real.
      const hunks = kind === 'changes' ? part.text : withoutLineNumbers(part.text)
      return [`Diff of ${inline(part.path)}:`, fenced(hunks, 'diff')]
    }
    case 'image':
      return [`An image (${inline(part.mimeType)}), which the JSON export holds.`]
  }
}

function inline(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~$]/g, '\\$&')
}
