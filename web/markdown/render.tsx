import type { MarkedToken, Token, Tokens } from 'marked'
import { type ComponentChildren, h, type VNode } from 'preact'
import { CodeBlock } from '../code/code-block.tsx'
import { decodeEntities, safeHref } from './text.ts'

/** A table's cell with more source text than this may wrap. */
const SHORT_CELL_CHARS = 24

const renderAll = (tokens: Token[]): ComponentChildren => tokens.map(renderToken)

/** Makes only the elements named here. Markup in the text stays text, and nothing is loaded. */
export function renderToken(anyToken: Token): ComponentChildren {
  const token = anyToken as MarkedToken
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>
    case 'heading':
      return h(token.depth <= 2 ? 'h2' : 'h3', null, renderAll(token.tokens))
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, renderAll(token.tokens))
    case 'hr':
    case 'br':
      return h(token.type, null)
    case 'code':
      return <CodeBlock source={token.text} language={token.lang?.split(/\s/)[0] ?? ''} />
    case 'codespan':
      return <code>{token.text}</code>
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{renderAll(token.items)}</ol>
      ) : (
        <ul>{renderAll(token.items)}</ul>
      )
    case 'list_item':
      return <li>{renderAll(token.tokens)}</li>
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled aria-label="Task" />
    case 'table':
      return table(token)
    case 'link':
      if (token.autolink) return link(token.href, token.text)
      return link(decodeEntities(token.href), renderAll(token.tokens))
    case 'image':
      return link(decodeEntities(token.href), decodeEntities(`Image: ${token.text || token.href}`))
    case 'text':
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text)
    case 'escape':
      return token.text
    case 'html':
      return token.block ? <p class="plain-text">{token.raw.trimEnd()}</p> : token.raw
    default:
      return anyToken.raw
  }
}

function link(target: string, label: ComponentChildren): VNode {
  const href = safeHref(target)
  if (!href) return <span title={target}>{label}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  )
}

function table({ header, rows }: Tokens.Table): VNode {
  const row = (tag: 'th' | 'td', cells: Tokens.TableCell[]): VNode =>
    h(
      'tr',
      null,
      cells.map(({ align, text, tokens }) =>
        h(
          tag,
          { 'data-align': align, 'data-wraps': text.length > SHORT_CELL_CHARS },
          renderAll(tokens),
        ),
      ),
    )
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="markdown-table" tabIndex={0}>
      <table>
        <thead>{row('th', header)}</thead>
        <tbody>{rows.map((cells) => row('td', cells))}</tbody>
      </table>
    </div>
  )
}
