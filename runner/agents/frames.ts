// Agents log to standard output by mistake, and a log without a newline shares a message's line.
import { AGENT_METHODS } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import { parseJson } from '../../shared/support/text.ts'

const Frame = z.object({ jsonrpc: z.literal('2.0') })

/** Only a client sends these. In an agent's output they are its log of what it received. */
const Ours = z.union([
  z.object({ method: z.literal(Object.values(AGENT_METHODS)) }),
  z.object({ result: z.object({ outcome: z.object({}) }) }),
])

/** How a log introduces its copy of a message, as in `sending: {…}` or `--> {…}`. */
const LABEL = /[:>→] ?$/

/** Finds the messages in an agent's lines, whatever text comes before them. */
export class FrameFinder {
  /** The last message, until its logged copy has been seen. */
  #last: { text: string; isLabelled: boolean } | undefined

  messagesIn(line: string): object[] {
    const text = line.trim()
    const whole = parseJson(text)
    if (typeof whole === 'object' && whole !== null) return this.#isCopy(text, false) ? [] : [whole]
    return objectsIn(text).flatMap(([start, end]) => {
      const found = text.slice(start, end)
      const message = parseJson(found)
      if (!Frame.safeParse(message).success || Ours.safeParse(message).success) return []
      const isLabelled = LABEL.test(text.slice(Math.max(0, start - 2), start))
      return this.#isCopy(found, isLabelled) ? [] : [message as object]
    })
  }

  /** An agent that logs what it sends writes each message twice, once under a label. */
  #isCopy(text: string, isLabelled: boolean): boolean {
    const isCopy = this.#last?.isLabelled === !isLabelled && this.#last.text === text
    this.#last = isCopy ? undefined : { text, isLabelled }
    return isCopy
  }
}

/**
 * Where each outermost pair of braces starts and ends. It reads backwards, because a message ends
 * its line, while the text before it may leave a quote or a brace open.
 */
function objectsIn(line: string): [start: number, end: number][] {
  const spans: [number, number][] = []
  let depth = 0
  let end = 0
  let inString = false
  for (let at = line.length - 1; at >= 0; at--) {
    const char = line[at]
    if (char === '"' && depth > 0 && !isEscaped(line, at)) inString = !inString
    if (inString) continue
    if (char === '}' && depth++ === 0) end = at + 1
    if (char === '{' && depth > 0 && --depth === 0) spans.push([at, end])
  }
  return spans.reverse()
}

function isEscaped(line: string, at: number): boolean {
  let backslashes = 0
  while (line[at - backslashes - 1] === '\\') backslashes++
  return backslashes % 2 === 1
}
