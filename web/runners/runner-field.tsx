import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useClient } from '../app/session.ts'
import { readLocal } from '../platform/local-text.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Field } from '../ui/field.tsx'
import { describeImage } from './describe-image.ts'

export const LAST_RUNNER = 'last-runner'

/** The runner for new work, and the field that chooses it where there are several. */
export function useRunnerField(): { runner?: RunnerInfo; runnerField: VNode | false } {
  const runners = useClient().runners.value
  const chosen = useSignal(readLocal(LAST_RUNNER))
  const runner = runners.find(({ id }) => id === chosen.value) ?? runners[0]
  // The list reorders as runners come and go, which must not move the work under the user's hands.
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

export function NoRunner(): VNode {
  return (
    <EmptyState icon="terminal" title="No runner has connected yet">
      Run <code>pharo-relay up</code> on the computer that has your image.
    </EmptyState>
  )
}
