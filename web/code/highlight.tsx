import type { ComponentChildren } from 'preact'
import { grammarFor } from './grammars.ts'
import { scan } from './scan.ts'

/** Past this, the spans would cost more than the colour is worth. */
const MAX_CHARS = 50_000

export function highlight(source: string, language: string): ComponentChildren {
  const grammar = grammarFor(language)
  if (!grammar || source.length > MAX_CHARS) return source
  return scan(source, grammar).map(({ text, kind }, index) =>
    kind ? (
      <span key={index} data-syntax={kind}>
        {text}
      </span>
    ) : (
      text
    ),
  )
}
