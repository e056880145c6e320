import type { ComponentChildren } from 'preact'
import { grammarFor } from './grammars.ts'
import { HIGHLIGHTED_CHARS, scan } from './scan.ts'

export function highlight(source: string, language: string): ComponentChildren {
  const grammar = grammarFor(language)
  if (!grammar || source.length > HIGHLIGHTED_CHARS) return source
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
