import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { AlertKind } from '../../../shared/protocol/push.ts'
import { useClient } from '../../state/session.ts'
import { Checkbox } from '../../ui/checkbox.tsx'
import { Failure } from '../../ui/failure.tsx'
import { pushState, setKind } from './push-state.ts'

const LABELS: Record<AlertKind, string> = {
  approval: 'An agent asks for approval',
  turnEnded: 'A turn ends',
  turnFailed: 'A turn fails',
  goalAchieved: 'A goal is achieved',
  runnerLost: 'A runner is lost in the middle of work',
}

export function Choices(): VNode {
  const client = useClient()
  const { off = [], muted = [] } = pushState.value?.choices ?? {}
  const titles = client.topics.value.flatMap(({ id, title }) => (muted.includes(id) ? [title] : []))
  /** Checkbox changes that the relay has not confirmed yet. */
  const saving = useSignal<Partial<Record<AlertKind, boolean>>>({})
  const error = useSignal('')

  async function change(kind: AlertKind, wanted: boolean): Promise<void> {
    error.value = ''
    saving.value = { ...saving.peek(), [kind]: wanted }
    await setKind(client, kind, wanted).catch((cause) => (error.value = messageOf(cause)))
    if (saving.peek()[kind] === wanted) saving.value = { ...saving.peek(), [kind]: undefined }
  }
  return (
    <fieldset class="notifications-choices">
      <legend>Notify me when</legend>
      {AlertKind.options.map((kind) => (
        <Checkbox
          key={kind}
          checked={saving.value[kind] ?? !off.includes(kind)}
          onChange={(event) => change(kind, event.currentTarget.checked)}
        >
          {LABELS[kind]}
        </Checkbox>
      ))}
      <p class="hint">
        {titles.length > 0 ? `Muted: ${titles.join(', ')}.` : 'To mute one topic, use its menu.'}
      </p>
      <Failure error={error.value} />
    </fieldset>
  )
}
