import './code.css'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { withoutLineNumbers } from '../../shared/transcript/hunks.ts'
import { highlight } from './highlight.tsx'

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' }

export interface DiffProps {
  path: string
  hunks: string
  /** The path names a Smalltalk class or method, not a file. */
  definition?: boolean
}

export function Diff({ path, hunks, definition }: DiffProps): VNode {
  const name = definition ? path : (path.split(/[\\/]/).at(-1) ?? path)
  const language = definition ? 'smalltalk' : (name.split('.').at(-1) ?? '')
  // Within one definition, line numbers are of no use.
  const shown = definition ? withoutLineNumbers(hunks) : hunks
  const lines = shown.replace(/\n$/, '').split('\n')
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length
  const rows = useMemo(() => lines.map((line) => row(line, language)), [hunks, language])
  return (
    <div class="diff">
      <p class="diff-header">
        <span class="diff-path">
          <span data-tone="muted">{path.slice(0, path.length - name.length)}</span>
          {name}
        </span>
        <span data-tone="success">+{count('+')}</span>
        <span data-tone="danger">−{count('-')}</span>
      </p>
      <pre>{rows}</pre>
    </div>
  )
}

function row(line: string, language: string): VNode {
  const kind = KINDS[line.charAt(0)]
  if (kind === 'hunk')
    return (
      <span class="diff-line" data-change={kind}>
        <span />
        <span>{line}</span>
      </span>
    )
  return (
    <span class="diff-line" data-change={kind}>
      <span class="diff-sign">{line.charAt(0) || ' '}</span>
      <span>{highlight(line.slice(1), language)}</span>
    </span>
  )
}
