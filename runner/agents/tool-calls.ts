import { randomUUID } from 'node:crypto'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import type { ToolStatus } from '../../shared/protocol/entries.ts'
import { limitDepth, outputsOf, rawTextOf } from './content.ts'
import { evaluationIn } from './inspection.ts'
import { mayBeAbout, toolOf } from './tool-names.ts'
import type { CallOutput, ToolCall } from './types.ts'

/** Finished calls are kept for late updates, but not for ever. */
const REMEMBERED_CALLS = 64
const TERMINAL_CHARS = 1024 * 1024

/** Codex sends a command's output only here. */
const TerminalDelta = z.object({ terminal_output_delta: z.object({ data: z.string() }) })

interface Tracked {
  readonly call: ToolCall
  readonly content: readonly CallOutput[]
  readonly terminal: string
  readonly turn: number
}

function isOpen({ status }: ToolCall): boolean {
  return status === 'pending' || status === 'running'
}

function terminalDeltaIn({ _meta }: ToolCallUpdate): string {
  if (!_meta?.terminal_output_delta) return ''
  return TerminalDelta.safeParse(_meta).data?.terminal_output_delta.data ?? ''
}

/** Qwen Code retitles a call to an MCP tool with its input, which would hide the tool's name. */
function titleOf({ title, rawInput }: ToolCallUpdate, known: Tracked | undefined): string {
  return known && title && title === JSON.stringify(limitDepth(rawInput)) ? '' : (title ?? '')
}

/** Merges an agent's partial updates into whole tool calls, and reports each change. */
export class ToolCalls {
  readonly #dir: string
  readonly #report: (call: ToolCall) => void
  readonly #tracked = new Map<string, Tracked>()
  #turn = 0
  #cancelling = false

  constructor(dir: string, report: (call: ToolCall) => void) {
    this.#dir = dir
    this.#report = report
  }

  /** An agent may use an id again in a later turn, for another call. */
  announce(update: ToolCallUpdate): ToolCall {
    const { toolCallId } = update
    if (this.#tracked.get(toolCallId)?.turn !== this.#turn) this.#tracked.delete(toolCallId)
    const known = this.#tracked.get(toolCallId)
    if (known?.call.tool && !(isOpen(known.call) && mayBeAbout(update, known.call))) {
      this.#tracked.set(toolCallId, { ...known, call: { ...known.call, tool: undefined } })
    }
    return this.update(update)
  }

  update(update: ToolCallUpdate): ToolCall {
    const known = this.#tracked.get(update.toolCallId)
    const content =
      update.content?.flatMap((part) => outputsOf(part, this.#dir)) ?? known?.content ?? []
    const delta = terminalDeltaIn(update)
    const terminal = ((known?.terminal ?? '') + delta).slice(-TERMINAL_CHARS)
    const text = terminal || (content.length === 0 && rawTextOf(update.rawOutput))
    const category = update.kind ?? known?.call.category ?? 'other'
    const tool = toolOf(update, known?.call)
    const call: ToolCall = {
      id: known?.call.id ?? randomUUID(),
      title: titleOf(update, known) || known?.call.title || update.name || 'Tool call',
      ...(tool && { tool }),
      category,
      status: this.#statusOf(update, category, known?.call),
      input: (known?.call.evaluation ? undefined : rawTextOf(update.rawInput)) ?? known?.call.input,
      output: text ? [...content, { type: 'text', text }] : content,
      ...(known?.call.evaluation && { evaluation: known.call.evaluation }),
      ...evaluationIn(update),
    }
    this.#remember(update.toolCallId, {
      call,
      content: terminal ? content : call.output,
      terminal,
      turn: known?.turn ?? this.#turn,
    })
    return call
  }

  /** Has no effect on a call that has finished. */
  advance(toolCallId: string, status: ToolStatus): void {
    const known = this.#tracked.get(toolCallId)
    if (!known || !isOpen(known.call)) return
    this.#remember(toolCallId, { ...known, call: { ...known.call, status } })
  }

  cancelling(): void {
    this.#cancelling = true
  }

  /** Closes the calls that the agent left open, except `kept`. Returns them as they were before. */
  endTurn(kept: readonly string[]): ToolCall[] {
    const open = [...this.#tracked].filter(([id, { call }]) => isOpen(call) && !kept.includes(id))
    for (const [toolCallId] of open) this.advance(toolCallId, 'cancelled')
    this.#cancelling = false
    this.#turn++
    for (const [id, tracked] of this.#tracked) {
      if (kept.includes(id)) this.#tracked.set(id, { ...tracked, turn: this.#turn })
    }
    return open.map(([, { call }]) => call)
  }

  #statusOf({ status }: ToolCallUpdate, category: string, known: ToolCall | undefined): ToolStatus {
    if (!status) return known?.status ?? 'pending'
    if (status === 'pending') return status
    if (status === 'in_progress') return 'running'
    // Some agents call an interrupted command completed, and others failed.
    const interrupted = this.#cancelling && (category === 'execute' || status === 'failed')
    return interrupted ? 'cancelled' : status
  }

  #remember(toolCallId: string, tracked: Tracked): void {
    this.#tracked.set(toolCallId, tracked)
    for (const [id, { call }] of this.#tracked) {
      if (this.#tracked.size <= REMEMBERED_CALLS) break
      if (id !== toolCallId && !isOpen(call)) this.#tracked.delete(id)
    }
    this.#report(tracked.call)
  }
}
