import './notifications.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { AlertKind } from '../../../shared/protocol/push.ts'
import { useClient } from '../../state/session.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { Checkbox } from '../../ui/checkbox.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { whyUnavailable } from './availability.ts'
import { isOn, pushState, refresh, sendTest, setKind, turnOff, turnOn } from './push-state.ts'

const TEST_SENT =
  "Sent. If nothing appears, check Do Not Disturb and the system's notification settings."
const OFFLINE =
  'The relay keeps these settings, and cannot be reached. They will show here once it can.'

const LABELS: Record<AlertKind, string> = {
  approval: 'An agent asks for approval',
  turnEnded: 'A turn ends',
  turnFailed: 'A turn fails',
  goalAchieved: 'A goal is achieved',
  runnerLost: 'A runner is lost in the middle of work',
}

export function NotificationsDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const task = useMemo(() => new AsyncAction<unknown>(), [])
  const { busy, value, error } = task.state.value
  const unavailable = whyUnavailable()
  const online = client.state.value.phase === 'online'
  const check = (): Promise<void> => task.run(() => refresh(client))
  useEffect(() => {
    if (online) void check()
  }, [client, online])

  const test = (): Promise<void> => task.run(() => sendTest(client).then(() => TEST_SENT))
  const toggle = (): Promise<void> => task.run(() => (isOn.peek() ? turnOff : turnOn)(client))
  return (
    <Dialog title="Notifications" onClose={onClose}>
      <div class="stack">
        <p>
          Hear from your agents on this device, even with the app closed. Neither the relay nor the
          push service can read the text.
        </p>
        {unavailable ? (
          <Notice tone="warning">{unavailable}</Notice>
        ) : !online ? (
          <Notice tone="warning" role="status">
            {OFFLINE}
          </Notice>
        ) : !pushState.value ? (
          <>
            <Notice tone={error ? 'danger' : 'muted'} role="status">
              {error ?? 'Checking whether they are on…'}
            </Notice>
            <div class="dialog-footer">
              <Button disabled={busy} onClick={check}>
                Check again
              </Button>
            </div>
          </>
        ) : (
          <>
            {isOn.value && <Choices />}
            {(error || value === TEST_SENT) && (
              <Notice tone={error ? 'danger' : 'muted'} role={error ? 'alert' : 'status'}>
                {error ?? TEST_SENT}
              </Notice>
            )}
            <div class="dialog-footer">
              {isOn.value && (
                <Button disabled={busy} onClick={test}>
                  Send a test
                </Button>
              )}
              <Button
                variant={isOn.value ? 'secondary' : 'primary'}
                disabled={busy}
                onClick={toggle}
              >
                {isOn.value ? 'Turn off' : 'Turn on'}
              </Button>
            </div>
          </>
        )}
      </div>
    </Dialog>
  )
}

function Choices(): VNode {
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
