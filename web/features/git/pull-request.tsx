import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { coversBranch, STALE_CHECKS } from '../../../shared/features/git/describe.ts'
import type { Check, GitStatus, PullRequest } from '../../../shared/features/git/schema.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { Checkbox } from '../../ui/checkbox.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { type Look, StatusLabel } from '../../ui/status-label.tsx'
import type { ReadField } from '../../ui/use-submit.ts'
import { VERBATIM } from '../../ui/verbatim.ts'

const POLL_MS = 20_000

const LOOKS: Record<Check['state'], Look> = {
  failed: { label: 'Failed', tone: 'danger', icon: 'alert' },
  cancelled: { label: 'Cancelled', tone: 'warning', icon: 'stop' },
  pending: { label: 'Pending', tone: 'accent', icon: 'circle' },
  passed: { label: 'Passed', tone: 'success', icon: 'done' },
  skipped: { label: 'Skipped', tone: 'muted', icon: 'circle' },
}

interface Props {
  status: GitStatus
  revision: string
  onChange(): void
}

/** The branch's pull request with its checks, or the way to open one. */
export function PullRequestRow({ status, revision, onChange }: Props): VNode {
  const { topic } = useOpenTopic()
  const blocker = useRunnerBlocker(topic.runner)
  const looks = useSignal(0)
  const isOpening = useSignal(false)
  const { value, error } = useQuery(
    'pullRequest',
    { topic: topic.id },
    `${revision} ${looks.value}`,
  )
  const isOpen = value?.state === 'open' || value?.state === 'draft'
  useEffect(() => {
    if (!isOpen) return undefined
    const timer = setInterval(() => document.hidden || looks.value++, POLL_MS)
    return () => clearInterval(timer)
  }, [isOpen])
  function close(): void {
    isOpening.value = false
    looks.value++
    onChange()
  }
  return (
    <>
      <Failure error={error} />
      {value?.number !== undefined && <Details request={value} />}
      {value?.reason && <Notice tone="muted">{value.reason}</Notice>}
      {value?.reason && value.url && (
        <p class="hint">
          Push, and then <Link url={value.url}>open a pull request by hand</Link>.
        </p>
      )}
      {value && !value.reason && !coversBranch(value) && (
        <ControlButton blocker={blocker} onClick={() => (isOpening.value = true)}>
          Open pull request…
        </ControlButton>
      )}
      {isOpening.value && <PullRequestDialog status={status} onClose={close} />}
    </>
  )
}

function Details({ request }: { request: PullRequest }): VNode {
  const { number, title, state, url, checks, stale } = request
  return (
    <div class="git-request card">
      <p>
        <Link url={url}>{`#${number} ${title}`}</Link> <span class="hint">({state})</span>
      </p>
      {checks.length === 0 && <p class="hint">No checks have been reported.</p>}
      {checks.length > 0 && stale && <Notice tone="warning">{STALE_CHECKS}</Notice>}
      {checks.map((check, index) => (
        <p key={index} class="meta">
          <StatusLabel {...LOOKS[check.state]} />
          <Link url={check.url}>{check.name}</Link>
        </p>
      ))}
    </div>
  )
}

function Link({ url, children }: { url: string | undefined; children: string }): VNode {
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  )
}

function PullRequestDialog({ status, onClose }: { status: GitStatus; onClose(): void }): VNode {
  const control = useControl()
  const title = useOpenTopic().topic.head.value.card?.title
  const open = (field: ReadField): Promise<unknown> =>
    control('openPullRequest', {
      title: field('title'),
      body: field('body'),
      base: field('base') || undefined,
      draft: field('draft') !== '',
    })
  return (
    <FormDialog title="Open a pull request" verb="Push and open" action={open} onClose={onClose}>
      {status.changed > 0 && (
        <Notice tone="warning">{`It will lack ${count(status.changed, 'uncommitted file')}.`}</Notice>
      )}
      <Field label="Title">
        {(field) => <input {...field} name="title" required defaultValue={title} />}
      </Field>
      <Field label="Description">{(field) => <textarea {...field} name="body" rows={4} />}</Field>
      <Field label="Into branch">
        {(field) => <input {...field} {...VERBATIM} name="base" defaultValue={status.base} />}
      </Field>
      <Checkbox name="draft">Open it as a draft</Checkbox>
    </FormDialog>
  )
}
