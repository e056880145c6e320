import type { BlobRef, Body, Content } from '../../protocol/content.ts'
import type { TopicCard } from '../../protocol/head.ts'
import { type Bytes, toBase64 } from '../../support/bytes.ts'
import { describeItem } from '../../transcript/describe.ts'
import type { Item } from '../../transcript/items.ts'

export interface BodyReader {
  readBody(body: Body): Promise<string>
  readBlob(blob: BlobRef): Promise<Bytes>
}

export type ExportedContent =
  | { type: 'text'; text: string }
  | { type: 'diff'; path: string; text: string }
  | { type: 'image'; mimeType: string; base64: string }

/** An item with its bodies and images inlined. This format is independent of the wire's. */
export interface ExportedItem {
  id: number
  kind: Item['kind']
  at: string
  text: string
  by?: string
  attachments?: string[]
  status?: string
  input?: string
  content?: ExportedContent[]
}

export interface ExportedTopic
  extends Pick<TopicCard, 'title' | 'agent' | 'status' | 'dir' | 'packages' | 'goal'> {
  id: string
  createdAt: string
  /** Rows of the log that did not open, and are missing here. */
  unreadableRows: number
}

export async function exportItem(item: Item, reader: BodyReader): Promise<ExportedItem> {
  const at = new Date(item.at).toISOString()
  const base = { id: item.item, kind: item.kind, at, text: describeItem(item) }
  switch (item.kind) {
    case 'human':
      return { ...base, by: item.by?.name, attachments: item.attachments?.map(({ name }) => name) }
    case 'tool':
      return { ...base, status: item.status, ...(await readDetails(item, reader)) }
    case 'approval':
      return { ...base, ...(await readDetails(item.approval, reader)) }
    case 'changes': {
      const content = [...item.content, ...(item.files ?? [])]
      return { ...base, ...(await readDetails({ content }, reader)) }
    }
    case 'turnEnd':
      return { ...base, status: item.reason }
    default:
      return base
  }
}

/** One JSON value on one line, in pieces. */
export async function* toJson(
  topic: ExportedTopic,
  items: AsyncIterable<ExportedItem>,
): AsyncGenerator<string> {
  yield `{"version":1,"topic":${JSON.stringify(topic)},"items":[`
  let separator = ''
  for await (const item of items) {
    yield separator + JSON.stringify(item)
    separator = ','
  }
  yield ']}\n'
}

async function readDetails(
  { input, content }: { input?: Body; content: Content[] },
  reader: BodyReader,
): Promise<Pick<ExportedItem, 'input' | 'content'>> {
  async function read(part: Content): Promise<ExportedContent> {
    if (part.type === 'image') {
      const base64 = toBase64(await reader.readBlob(part.blob))
      return { type: 'image', mimeType: part.mimeType, base64 }
    }
    const { body, ...rest } = part
    return { ...rest, text: await reader.readBody(body) }
  }
  const parts: ExportedContent[] = []
  for (const part of content) parts.push(await read(part))
  return { input: input && (await reader.readBody(input)), content: parts }
}
