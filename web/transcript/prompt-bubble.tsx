import type { VNode } from 'preact'
import { splitAtFences } from './fences.ts'

/** A prompt is shown as it was typed, except that fenced lines are set as code. */
export function PromptBubble({ text, title }: { text: string; title?: string }): VNode {
  return (
    <p class="bubble plain-text" title={title}>
      {splitAtFences(text).map((part, index) =>
        index % 2 ? <code key={index}>{part}</code> : part,
      )}
    </p>
  )
}
