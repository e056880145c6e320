import './markdown.css'
import type { Token } from 'marked'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { BlockStream, lex } from './block-stream.ts'
import { renderToken } from './render.tsx'

export function Markdown({ text, streaming }: { text: string; streaming: boolean }): VNode {
  const stream = useMemo(() => new BlockStream(), [])
  // Finished text is lexed whole, so that links find definitions that came after them.
  const blocks = useMemo(
    () => (streaming ? stream.read(text) : lex(text)),
    [stream, text, streaming],
  )
  return (
    <div class="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} />
      ))}
    </div>
  )
}

function Block({ token }: { token: Token }): VNode {
  return useMemo(() => <>{renderToken(token)}</>, [token])
}
