import './notifications.css'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { useClient } from '../../state/session.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Task } from '../../ui/task.ts'
import { whyUnavailable } from './availability.ts'
import { Choices } from './choices.tsx'
import { isOn, pushState, refresh, sendTest, turnOff, turnOn } from './push-state.ts'

const TEST_SENT =
  "Sent. If nothing appears, check Do Not Disturb and the system's notification settings."
const OFFLINE =
  'The relay keeps these settings, and cannot be reached. They will show here once it can.'

export function NotificationsDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const task = useMemo(() => new Task<unknown>(), [])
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
