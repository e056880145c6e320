import { randomUUID } from 'node:crypto'
import type { SessionUpdate, ToolCall } from '@agentclientprotocol/sdk/unstable'
import type { ExchangeEvent, HistoryJournal } from '../core/context.ts'
import { callsOf, type SessionEntry, type SessionHistory } from '../core/history.ts'
import { hasFailedPictures } from '../core/input.ts'
import type { AgentTool } from '../core/tool.ts'
import { callView, said, thought } from './updates.ts'

const WAITING = 'Waiting for another run to finish with the image.'
const DISCARDED = '\n\n(This reply was not finished, so the model will not remember it.)'
const PICTURES_DROPPED =
  '\n\n(The pictures of this prompt will not be sent again, in case they caused the failure. Attach them again if the model needs them.)'

/** A journal that sends each entry to the client after storing it. */
export class ReportingJournal implements HistoryJournal {
  readonly #journal: HistoryJournal
  readonly #tools: readonly AgentTool[]
  readonly #show: (update: SessionUpdate) => void
  #wasPreviewed = false
  #compaction: string | undefined

  constructor(
    journal: HistoryJournal,
    tools: readonly AgentTool[],
    show: (update: SessionUpdate) => void,
  ) {
    this.#journal = journal
    this.#tools = tools
    this.#show = show
  }

  get history(): SessionHistory {
    return this.#journal.history
  }

  view(toolCallId: string): ToolCall {
    const record = callsOf(this.history).get(toolCallId)
    return record ? callView(record, this.#tools) : { toolCallId, title: toolCallId }
  }

  record(entry: SessionEntry): void {
    this.#journal.record(entry)
    switch (entry.type) {
      case 'reply': {
        const { text, calls } = entry.reply
        if (text && !this.#wasPreviewed) this.#show(said(text))
        this.#wasPreviewed = false
        for (const { id } of calls) this.#show({ sessionUpdate: 'tool_call', ...this.view(id) })
        break
      }
      case 'started':
      case 'result':
        this.#show({ sessionUpdate: 'tool_call_update', ...this.view(entry.call) })
        break
      case 'summary':
        this.#endCompaction('completed', entry.text)
        break
      case 'end': {
        const request = this.history.findLastIndex(({ type }) => type === 'request')
        if (this.#wasPreviewed) this.#show(said(DISCARDED))
        if (hasFailedPictures(this.history, request)) this.#show(said(PICTURES_DROPPED))
        this.#endCompaction('failed', 'Nothing was compacted.')
      }
    }
  }

  emit(event: ExchangeEvent): void {
    switch (event.type) {
      case 'preview':
        this.#wasPreviewed ||= event.kind === 'text'
        this.#show((event.kind === 'text' ? said : thought)(event.delta))
        break
      case 'waiting':
        this.#update(event.call, 'pending', WAITING)
        break
      case 'compacting':
        this.#compaction = randomUUID()
        this.#show({
          sessionUpdate: 'tool_call',
          toolCallId: this.#compaction,
          title: 'Compact the conversation',
          kind: 'think',
          status: 'in_progress',
        })
    }
  }

  #endCompaction(status: ToolCall['status'], text: string): void {
    if (this.#compaction) this.#update(this.#compaction, status, text)
    this.#compaction = undefined
  }

  #update(toolCallId: string, status: ToolCall['status'], text: string): void {
    const content: ToolCall['content'] = [{ type: 'content', content: { type: 'text', text } }]
    this.#show({ sessionUpdate: 'tool_call_update', toolCallId, status, content })
  }
}
