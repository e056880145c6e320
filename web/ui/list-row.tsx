import './list-row.css'
import type { ComponentChildren, VNode } from 'preact'
import { ageOf } from './age.ts'

interface Props {
  href: string
  title: string
  /** When it last changed. */
  at: number
  current?: boolean
  onClick?(): void
  /** The lines under the title. */
  children: ComponentChildren
}

/** A topic, a run or a search result. */
export function ListRow({ title, at, current, children, ...link }: Props): VNode {
  return (
    <li>
      <a class="list-row" aria-current={current ? 'page' : undefined} {...link}>
        <span class="list-row-title truncate" title={title}>
          {title}
        </span>
        <span class="hint">{ageOf(at)}</span>
        {children}
      </a>
    </li>
  )
}
