import { createHash } from 'node:crypto'
import type { ContentChunk, SessionUpdate } from '@agentclientprotocol/sdk'
import { textOf } from './content.ts'
import { ToolCalls } from './tool-calls.ts'
import type { History, PastItem } from './types.ts'

const KEPT_ITEMS = 1000

/** Gemini CLI replays its own context and its tools' results as the user's words. */
const NOT_THE_USER = /^\s*(<session_context>|\[Function Response: )/

type Speaker = Exclude<PastItem['kind'], 'tool'>

/** Folds the updates that an agent replays into whole messages and tool calls. */
export class HistoryFold {
  readonly #tools: ToolCalls
  readonly #items: PastItem[] = []
  readonly #droppedMarks: string[] = []
  #messageId: ContentChunk['messageId']

  constructor(dir: string) {
    this.#tools = new ToolCalls(dir, (call) => {
      const known = this.#items.findLastIndex(
        (item) => item.kind === 'tool' && item.call.id === call.id,
      )
      if (known < 0) this.#add({ kind: 'tool', call })
      else this.#items[known] = { kind: 'tool', call }
    })
  }

  /** False for an update that is no part of the conversation. */
  update(update: SessionUpdate): boolean {
    switch (update.sessionUpdate) {
      case 'user_message_chunk':
        this.#chunk('human', update)
        break
      case 'agent_message_chunk':
        this.#chunk('agent', update)
        break
      case 'agent_thought_chunk':
        this.#chunk('thought', update)
        break
      case 'tool_call':
        this.#tools.announce(update)
        break
      case 'tool_call_update':
        this.#tools.update(update)
        break
      default:
        return false
    }
    return true
  }

  end(): History {
    this.#tools.endTurn([])
    return { marks: [...this.#droppedMarks, ...this.#items.map(markOf)], latest: this.#items }
  }

  #chunk(kind: Speaker, { content, messageId }: ContentChunk): void {
    const text = textOf(content)
    if (kind === 'human' && NOT_THE_USER.test(text)) return
    const last = this.#items.at(-1)
    if (last?.kind === kind && messageId === this.#messageId) {
      // An agent's message may come word by word, but a prompt comes in whole blocks.
      const gap = kind === 'human' ? '\n' : ''
      this.#items[this.#items.length - 1] = { kind, text: last.text + gap + text }
    } else if (text.trim() !== '') {
      if (kind === 'human') this.#tools.endTurn([])
      this.#messageId = messageId
      this.#add({ kind, text })
    }
  }

  #add(item: PastItem): void {
    this.#items.push(item)
    this.#droppedMarks.push(...this.#items.splice(0, this.#items.length - KEPT_ITEMS).map(markOf))
  }
}

/** A tool call's details are left out, since an agent may trim old output between two replays. */
function markOf(item: PastItem): string {
  const text = item.kind === 'tool' ? '' : item.text
  return createHash('sha256').update(`${item.kind} ${text}`).digest('base64url').slice(0, 8)
}
