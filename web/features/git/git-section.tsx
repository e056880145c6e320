import './git.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { controlNow } from '../../../shared/client/control-now.ts'
import { describeDistance, describePush } from '../../../shared/features/git/describe.ts'
import type { GitStatus } from '../../../shared/features/git/schema.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { useClient } from '../../state/session.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { Failure } from '../../ui/failure.tsx'
import { toast } from '../../ui/toast.tsx'
import { CommitDialog } from './commit-dialog.tsx'
import { PullRequestRow } from './pull-request.tsx'

// They outlive the tab, since a hook can take minutes.
const useActions = perTopic(() => ({
  push: new AsyncAction<void>(),
  fetch: new AsyncAction<void>(),
}))

/** `revision` changes whenever the files may have, and `refreshes` when the user asks to look. */
export function GitSection(props: { revision: string; refreshes: number }): VNode | null {
  const { topic } = useOpenTopic()
  const revision = JSON.stringify([props.revision, topic.head.value.card?.git])
  const changes = useSignal(0)
  const answer = useQuery('gitStatus', { topic: topic.id }, revision + changes.value)
  const status = answer.value
  if (!status) return <Failure error={answer.error} />
  const { branch, remote, base, changed, commit, ahead } = status
  const uncommitted = changed ? `${count(changed, 'file')} uncommitted` : 'Nothing uncommitted'
  const onChange = (): void => void changes.value++
  return (
    <section class="git-section" aria-label="Git">
      <div>
        <h2>{branch ? `On ${branch}` : 'On no branch'}</h2>
        <p class="hint">{[uncommitted, describeDistance(status)].filter(Boolean).join(' · ')}</p>
      </div>
      <Actions status={status} onChange={onChange} />
      {branch && remote && commit && branch !== base && (
        <PullRequestRow
          key={branch}
          status={status}
          revision={[commit, ahead, props.refreshes].join()}
          onChange={onChange}
        />
      )}
    </section>
  )
}

function Actions({ status, onChange }: { status: GitStatus; onChange(): void }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const { push, fetch } = useActions()
  const blocker = useRunnerBlocker(topic.runner)
  const isCommitting = useSignal(false)
  const working = topic.head.value.card?.turn && 'Wait for the turn to end.'

  function start(action: AsyncAction<void>, work: () => Promise<string>): void {
    for (const each of [push, fetch]) each.dismiss()
    void action.run(async () => toast(await work().finally(onChange)))
  }
  const pushBranch = async (): Promise<string> =>
    describePush(await controlNow(client, topic, 'gitPush', {}))
  const fetchRemote = async (): Promise<string> =>
    `Fetched from ${(await controlNow(client, topic, 'gitFetch', {})).remote}.`

  return (
    <>
      <div class="git-actions">
        <ControlButton
          blocker={blocker ?? working}
          disabled={status.changed === 0}
          onClick={() => (isCommitting.value = true)}
        >
          Commit…
        </ControlButton>
        {status.remote && (
          <>
            <ControlButton
              blocker={blocker}
              busy={push.state.value.busy}
              onClick={() => start(push, pushBranch)}
            >
              Push
            </ControlButton>
            <ControlButton
              blocker={blocker}
              busy={fetch.state.value.busy}
              onClick={() => start(fetch, fetchRemote)}
            >
              Fetch
            </ControlButton>
          </>
        )}
      </div>
      <Failure error={push.state.value.error ?? fetch.state.value.error} />
      {isCommitting.value && (
        <CommitDialog
          status={status}
          onClose={() => {
            isCommitting.value = false
            onChange()
          }}
        />
      )}
    </>
  )
}
