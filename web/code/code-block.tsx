import './code.css'
import type { VNode } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import { IconButton } from '../ui/button.tsx'
import { attempt, toast } from '../ui/toast.tsx'
import { useNear } from '../ui/use-near.ts'
import { grammarFor } from './grammars.ts'
import { highlight } from './highlight.tsx'
import { type Piece, Pieces } from './pieces.ts'

/** A piece is highlighted once it is this close to the viewport. */
const PIECE_PX = 600

export function CodeBlock({ source, language }: { source: string; language: string }): VNode {
  const cutter = useMemo(() => new Pieces(grammarFor(language)), [language])
  const pieces = useMemo(() => cutter.read(source), [cutter, source])
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(source)
    toast('Copied')
  }
  return (
    <div class="code-block">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>
          {pieces.map((piece, index) => (
            <PieceView key={index} piece={piece} language={language} isOnly={pieces.length === 1} />
          ))}
        </code>
      </pre>
      <IconButton data-harmless icon="copy" label="Copy code" onClick={() => attempt(copy)} />
    </div>
  )
}

interface PieceProps {
  readonly piece: Piece
  readonly language: string
  readonly isOnly: boolean
}

/** Highlighting does not change a piece's size, so only pieces near the viewport get it. */
function PieceView({ piece: { text, isPlain }, language, isOnly }: PieceProps): VNode {
  const box = useRef<HTMLSpanElement>(null)
  const watch = !isOnly && !isPlain
  const { near } = useNear(box, { atFirst: isOnly, watch, withinPx: PIECE_PX })
  const isColoured = isOnly || (near && !isPlain)
  return useMemo(() => {
    // The remembered height is not used, since the piece may have grown after it was measured.
    const containIntrinsicSize = `auto 0 ${text.split('\n').length - 1}lh`
    return (
      <span ref={box} class="code-piece" style={{ containIntrinsicSize }}>
        {isColoured ? highlight(text, language) : text}
      </span>
    )
  }, [text, language, isColoured])
}
