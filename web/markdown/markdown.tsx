import './markdown.css'
import type { Links, Token } from 'marked'
import type { RefObject, VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { queueDraw } from '../ui/draw-queue.ts'
import { useNear } from '../ui/use-near.ts'
import { BlockStream } from './block-stream.ts'
import { definedLinks, lex } from './lex.ts'
import { renderToken } from './render.tsx'
import { inGroups, type Section, Sections } from './sections.ts'
import { warmUp } from './warm-up.tsx'

/** Used to estimate the height of text that has never been rendered. */
const PX_PER_CHAR = 0.7
/** The distances from the viewport at which a section is rendered and a group is split up. */
const SECTION_PX = 600
const GROUP_PX = 2000

warmUp()

/** Of a long message, only the sections near the view are drawn. */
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
  // Preact skips a node that it has seen, so an update costs nothing for the text before it.
  const seenSections = useMemo(() => new WeakMap<Section, VNode>(), [links])
  const seenGroups = useMemo(() => new WeakMap<Section, VNode>(), [links])

  function sectionNode(section: Section): VNode {
    const props = { text: section.text, start: section.start, links, long }
    return section === open ? (
      <SectionView key={section.id} {...props} atEnd streaming={streaming} />
    ) : (
      once(seenSections, section, () => <SectionView key={section.id} {...props} />)
    )
  }

  const groups = inGroups([...closed, open]).map(([id, members]) => {
    const last = members.at(-1) as Section
    const node = (): VNode => (
      <Group key={id} sections={members} draw={sectionNode} atEnd={last === open} />
    )
    return last === open ? node() : once(seenGroups, last, node)
  })
  return <div class="markdown">{groups}</div>
}

function once(seen: WeakMap<Section, VNode>, section: Section, make: () => VNode): VNode {
  const node = seen.get(section) ?? make()
  seen.set(section, node)
  return node
}

interface GroupProps {
  readonly sections: readonly Section[]
  readonly atEnd: boolean
  draw(section: Section): VNode
}

/** Every element adds work to each frame, so sections far from the viewport share one. */
function Group({ sections, atEnd, draw }: GroupProps): VNode {
  const box = useRef<HTMLDivElement>(null)
  const { near, height } = useNear(box, { atFirst: atEnd, watch: !atEnd, withinPx: GROUP_PX })
  if (near || atEnd) return <div ref={box}>{sections.map(draw)}</div>
  return undrawn(box, sections[0]?.start ?? 0, sections.map(({ text }) => text).join(''), height)
}

/** Says which part of the message a box holds, so that a reading place can be found again. */
function extent(start: number, text: string): Record<string, number> {
  return { 'data-start': start, 'data-end': start + text.length }
}

/** Unrendered source at its rendered height. It can still be searched, copied and read aloud. */
function undrawn(
  box: RefObject<HTMLDivElement | null>,
  start: number,
  text: string,
  height = text.length * PX_PER_CHAR,
): VNode {
  return (
    <div ref={box} class="markdown-far" {...extent(start, text)} style={{ height: `${height}px` }}>
      <div>{text}</div>
    </div>
  )
}

interface BlocksProps {
  readonly text: string
  readonly links: Links | undefined
  readonly streaming?: boolean
}

function SectionView({
  long,
  atEnd = false,
  start,
  text,
  ...blocks
}: BlocksProps & { start: number; long: boolean; atEnd?: boolean }): VNode {
  const box = useRef<HTMLDivElement>(null)
  const { near, height } = useNear(box, { atFirst: atEnd, watch: long, withinPx: SECTION_PX })
  const shown = useQueuedText(text, atEnd || !near)
  if (long && !near) return undrawn(box, start, text, height)
  return (
    <div
      ref={box}
      class="markdown-section"
      data-anchor={long || undefined}
      {...(long && extent(start, text))}
    >
      <Blocks text={shown} {...blocks} />
    </div>
  )
}

/** The update that ends a section also renders the next, so this one's last text is queued. */
function useQueuedText(text: string, atOnce: boolean): string {
  const shown = useRef(text)
  const [, redraw] = useState(text)
  if (atOnce || !text.startsWith(shown.current)) shown.current = text
  const behind = shown.current !== text
  useLayoutEffect(() => {
    if (!behind) return undefined
    return queueDraw(() => {
      shown.current = text
      redraw(text)
    })
  }, [behind, text])
  return shown.current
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
