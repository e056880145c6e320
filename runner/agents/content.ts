// From ACP's content to what a transcript shows.

import { isAbsolute, relative, sep } from 'node:path'
import type { ContentBlock, ToolCallContent } from '@agentclientprotocol/sdk'
import { structuredPatch } from 'diff'
import type { CallOutput } from './types.ts'

/** Finding the shortest diff takes quadratic time, during which no other topic would move. */
const MOST_EDITS = 2000
const MAX_NESTING = 64

export function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text
    case 'resource':
      return 'text' in block.resource ? block.resource.text : block.resource.uri
    case 'resource_link':
      return block.uri
    case 'image':
    case 'audio':
      return `[${block.type}]`
  }
}

export function outputsOf(content: ToolCallContent, dir: string): CallOutput[] {
  if (content.type === 'diff') {
    const text = editHunks(content.oldText ?? '', content.newText)
    return [{ type: 'diff', path: shortPath(content.path, dir), text }]
  }
  if (content.type !== 'content') return []
  const block = content.content
  if (block.type === 'image')
    return [{ type: 'image', mimeType: block.mimeType, base64: block.data }]
  const text = textOf(block)
  return text ? [{ type: 'text', text }] : []
}

/** A tool's raw input or output as text, unless there is nothing in it. */
export function rawTextOf(raw: unknown): string | undefined {
  if (raw === undefined || raw === null) return undefined
  const text = typeof raw === 'string' ? raw : JSON.stringify(limitDepth(raw), undefined, 2)
  return ['', '{}', '[]'].includes(text) ? undefined : text
}

/** An agent may send only the part that it replaces, whose end is not the end of the file. */
function editHunks(before: string, after: string): string {
  const endsMidLine = [before, after].every((text) => text !== '' && !text.endsWith('\n'))
  return endsMidLine ? hunksOf(`${before}\n`, `${after}\n`) : hunksOf(before, after)
}

export function hunksOf(before: string, after: string): string {
  const options = { context: 3, maxEditLength: MOST_EDITS }
  const patch = structuredPatch('', '', before, after, undefined, undefined, options)
  return (patch?.hunks ?? [wholeReplacement(before, after)])
    .flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ])
    .join('\n')
}

type Hunk = Record<'oldStart' | 'oldLines' | 'newStart' | 'newLines', number> & { lines: string[] }

function wholeReplacement(before: string, after: string): Hunk {
  const removed = linesOf(before).map((line) => `-${line}`)
  const added = linesOf(after).map((line) => `+${line}`)
  const lines = removed.concat(added)
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : []
}

/** An empty range names the line before it. */
function range(start: number, lines: number): string {
  return `${lines === 0 ? start - 1 : start},${lines}`
}

function shortPath(path: string, dir: string): string {
  if (!isAbsolute(path)) return path
  const inside = relative(dir, path)
  return inside.split(sep)[0] === '..' ? path : inside
}

/** An agent's own JSON, cut off at a depth that can be printed without overflowing the stack. */
export function limitDepth(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_NESTING) return '(nested too deeply to show)'
  if (Array.isArray(value)) return value.map((member) => limitDepth(member, depth + 1))
  const fields = Object.entries(value).map(([key, member]) => [key, limitDepth(member, depth + 1)])
  return Object.fromEntries(fields)
}
