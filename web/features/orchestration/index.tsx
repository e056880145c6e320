import type { VNode } from 'preact'
import { RUN } from '../../../shared/protocol/kinds.ts'
import type { WebFeature } from '../../slots/feature.ts'
import { navigate, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { IconButton } from '../../ui/button.tsx'
import { lazy } from '../../ui/lazy.tsx'

const RunsPage = lazy(
  async () => (await import('./runs-page.tsx')).RunsPage,
  () => null,
)

const RunPage = lazy(
  async () => (await import('./run-page.tsx')).RunPage,
  () => null,
)

const ActiveRuns = lazy(
  async () => (await import('./run-list.tsx')).ActiveRuns,
  () => null,
)

export const orchestrationUi: WebFeature = {
  routes: [
    [/^\/runs$/, () => <RunsPage />],
    [new RegExp(`^${paths.run('([\\w-]+)')}$`), (id) => <RunPage key={id} id={id} />],
  ],
  commands: [{ label: 'Runs', run: showRuns }],
  slots: { barButtons: RunsButton, aboveList: SidebarRuns },
}

function showRuns(): void {
  navigate(paths.runs)
}

function RunsButton(): VNode {
  return <IconButton icon="flow" label="Runs" onClick={showRuns} />
}

function SidebarRuns(): VNode | null {
  const hasRuns = useClient().hiddenTopics.value.some(({ kind }) => kind === RUN)
  return hasRuns ? <ActiveRuns /> : null
}
