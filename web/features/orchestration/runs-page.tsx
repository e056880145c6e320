import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { paths, returnTo } from '../../state/router.ts'
import { listLoaded } from '../../state/session.ts'
import { Unreachable } from '../../status/unreachable.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { EmptyState } from '../../ui/empty-state.tsx'
import { RunList } from './run-list.tsx'
import { StartDialog } from './start-dialog.tsx'
import { useRuns } from './use-runs.ts'

export function RunsPage(): VNode {
  const runs = useRuns()
  const starting = useSignal(false)
  const start = (): void => {
    starting.value = true
  }
  const button = (
    <Button variant="primary" icon="play" onClick={start}>
      Start a run
    </Button>
  )
  const empty = listLoaded.value ? (
    <EmptyState icon="flow" title="No runs yet" action={button}>
      A run has several agents work in sequence and in parallel, as a file describes. It goes on
      while you are away.
    </EmptyState>
  ) : (
    <Unreachable />
  )
  return (
    <>
      <header class="bar">
        <IconButton
          class="narrow-only"
          data-harmless
          icon="back"
          label="All topics"
          onClick={() => returnTo(paths.home)}
        />
        <h1 class="bar-heading bar-title">Runs</h1>
        <IconButton icon="plus" label="New run" onClick={start} />
      </header>
      {runs.length === 0 ? (
        empty
      ) : (
        <div class="topic-list">
          <div class="column run-rows">
            <RunList label="Runs" runs={runs} />
          </div>
        </div>
      )}
      {starting.value && <StartDialog onClose={() => (starting.value = false)} />}
    </>
  )
}
