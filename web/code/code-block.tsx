import './code.css'
import type { VNode } from 'preact'
import { IconButton } from '../ui/button.tsx'
import { attempt, toast } from '../ui/toast.tsx'
import { highlight } from './highlight.tsx'

export function CodeBlock({ source, language }: { source: string; language: string }): VNode {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(source)
    toast('Copied')
  }
  return (
    <div class="code-block">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{highlight(source, language)}</code>
      </pre>
      <IconButton icon="copy" label="Copy code" onClick={() => attempt(copy)} />
    </div>
  )
}
