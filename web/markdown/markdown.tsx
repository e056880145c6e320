import './markdown.css'
import type { Links, Token } from 'marked'
import type { VNode } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import { BlockStream } from './block-stream.ts'
import { definedLinks, lex } from './lex.ts'
import { renderToken } from './render.tsx'
import { Sections } from './sections.ts'
import { useNear } from './use-near.ts'

/** For the height of a section that has never been drawn. */
const PX_PER_CHAR = 0.7

export function Markdown({ text, streaming }: { text: string; streaming: boolean }): VNode {
  const sections = useMemo(() => new Sections(), [])
  const { closed, open } = useMemo(() => sections.read(text), [sections, text])
  const long = closed.length > 0
  // Links find definitions in other sections once the text is finished.
  const links = useMemo(
    () =>
      long && !streaming ? definedLinks([...closed, open].map(({ text }) => text)) : undefined,
    [closed, open, long, streaming],
  )
  // Preact skips a node that it has seen, so an update costs nothing for the sections before it.
  const seen = useMemo(() => new WeakMap<object, VNode>(), [links])
  const earlier = closed.map((section) => {
    const node = seen.get(section) ?? (
      <Section key={section.id} text={section.text} links={links} long />
    )
    seen.set(section, node)
    return node
  })
  const last = (
    <Section key={open.id} text={open.text} links={links} long={long} atEnd streaming={streaming} />
  )
  return <div class="markdown">{[...earlier, last]}</div>
}

interface BlocksProps {
  readonly text: string
  readonly links: Links | undefined
  readonly streaming?: boolean
}

/**
 * Of a long message, only the sections near the view are drawn. The others are their source text,
 * which can still be found, copied and read aloud, in a box of the same height.
 */
function Section({
  long,
  atEnd = false,
  ...blocks
}: BlocksProps & { long: boolean; atEnd?: boolean }): VNode {
  const box = useRef<HTMLDivElement>(null)
  const { near, height = blocks.text.length * PX_PER_CHAR } = useNear(box, atEnd, long)
  return near || !long ? (
    <div ref={box} class="markdown-section" data-anchor={long || undefined}>
      <Blocks {...blocks} />
    </div>
  ) : (
    <div ref={box} class="markdown-section markdown-far" style={{ height: `${height}px` }}>
      {blocks.text}
    </div>
  )
}

function Blocks({ text, links, streaming }: BlocksProps): VNode {
  const stream = useMemo(() => new BlockStream(), [])
  return useMemo(() => {
    const tokens = streaming ? stream.read(text) : lex(text, links)
    return (
      <>
        {tokens.map((token, index) => (
          <Block key={index} token={token} />
        ))}
      </>
    )
  }, [stream, text, links, streaming])
}

function Block({ token }: { token: Token }): VNode {
  return useMemo(() => <>{renderToken(token)}</>, [token])
}
