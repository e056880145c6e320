import { render } from 'preact'
import { lex } from './lex.ts'
import { renderToken } from './render.tsx'

const SAMPLES = [
  '# a\n\n`b` c',
  '- **a** *b*\n- [c](https://d)\n\ne',
  '|a|\n|-|\n|b|\n\nc',
  '```st\na: B "c" #d\n```',
]

/**
 * Compiling the lexer's patterns and loading fonts would stall a reply's first lines. So hidden
 * samples are rendered beforehand, one in each idle period. A pattern is compiled at its second
 * use.
 */
export function warmUp(samples = [...SAMPLES, ...SAMPLES]): void {
  const [sample, ...rest] = samples
  if (sample === undefined) return
  const whenIdle = globalThis.requestIdleCallback ?? setTimeout
  whenIdle(() => {
    const box = document.body.appendChild(document.createElement('div'))
    box.className = 'markdown visually-hidden'
    render(lex(sample).map(renderToken), box)
    box.getBoundingClientRect()
    render(null, box)
    box.remove()
    warmUp(rest)
  })
}
