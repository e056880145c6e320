import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { readLocal } from '../platform/local-text.ts'
import { useRelayBlocker } from '../state/blockers.ts'
import { useClient } from '../state/session.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Field } from '../ui/field.tsx'
import { Notice } from '../ui/notice.tsx'
import { describeImage } from './describe-image.ts'

export const LAST_RUNNER = 'last-runner'

/** The runner for new work, and the field that chooses it where there are several. */
export function useRunnerField(): { runner?: RunnerInfo; runnerField: VNode | false } {
  const runners = useClient().runners.value
  const chosen = useSignal(readLocal(LAST_RUNNER))
  const runner = runners.find(({ id }) => id === chosen.value) ?? runners[0]
  // The list reorders as runners come and go, which must not change the chosen runner.
  useEffect(() => {
    if (runner) chosen.value = runner.id
  }, [runner?.id])
  const runnerField = runners.length > 1 && (
    <Field label="Runner" hint={runner && describeImage(runner)}>
      {(control) => (
        <select
          {...control}
          value={runner?.id}
          onChange={(event) => (chosen.value = event.currentTarget.value)}
        >
          {runners.map(({ id, name, online }) => (
            <option key={id} value={id}>
              {online ? name : `${name} (offline)`}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
  return { runner, runnerField }
}

/** Warns that a new topic, though it is listed at once, has to wait for its runner. */
export function StartsLater({ runner }: { runner: string }): VNode | null {
  const isOffline = useClient().runners.value.some(({ id, online }) => id === runner && !online)
  if (useRelayBlocker() || !isOffline) return null
  return <Notice tone="warning">The runner is offline. The topic starts when it returns.</Notice>
}

export function NoRunner(): VNode {
  const blocker = useRelayBlocker()
  if (blocker) return <Notice tone="warning">{blocker}</Notice>
  return (
    <EmptyState icon="terminal" title="No runner has connected yet">
      Run <code>pharo-relay up</code> on the computer that has your image.
    </EmptyState>
  )
}
