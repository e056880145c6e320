import './facts.css'
import type { VNode } from 'preact'

export function Facts({ facts }: { facts: readonly [label: string, value: string][] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([label, value]) => (
        <div key={label}>
          <dt class="hint">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
