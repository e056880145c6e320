import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { AgentInfo } from '../../shared/protocol/runner-card.ts'
import { readLocal } from '../platform/local-text.ts'
import { Field } from '../ui/field.tsx'
import { Notice, WithCommands } from '../ui/notice.tsx'

export const LAST_AGENT = 'last-agent'

interface Props {
  agents: readonly AgentInfo[]
  /** By default, the one that was last chosen. */
  initial?: string
  /** Draws the fields that depend on the chosen agent. */
  children?(agent: string): VNode
}

export function AgentField({ agents, initial, children }: Props): VNode {
  const chosen = useSignal(initial ?? readLocal(LAST_AGENT))
  const sorted = agents.toSorted((a, b) => Number(b.installed) - Number(a.installed))
  const agent = sorted.find(({ name }) => name === chosen.value) ?? sorted[0]
  const remedy = agent?.install
    ? `Install it first: \`${agent.install}\``
    : (agent?.download ?? 'Install it first.')
  return (
    <>
      <Field label="Agent" hint={agent?.installed === false && <WithCommands text={remedy} />}>
        {(control) => (
          <select
            {...control}
            name="agent"
            value={agent?.name}
            onChange={(event) => (chosen.value = event.currentTarget.value)}
          >
            {sorted.map(({ name, label, installed }) => (
              <option key={name} value={name}>
                {installed ? label : `${label} (not installed)`}
              </option>
            ))}
          </select>
        )}
      </Field>
      {agent?.caution && (
        <Notice tone="warning" role="status">{`${agent.label} ${agent.caution}.`}</Notice>
      )}
      {agent && children?.(agent.name)}
    </>
  )
}
