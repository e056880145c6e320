import './notifications.css'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { testPush } from '../../shared/client/device/push.ts'
import { useClient } from '../app/session.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Notice } from '../ui/notice.tsx'
import { Task } from '../ui/task.ts'
import { whyUnavailable } from './availability.ts'
import { Choices } from './choices.tsx'
import { isOn, refresh, turnOff, turnOn } from './push-state.ts'

const TEST_SENT =
  "Sent. If nothing appears, check Do Not Disturb and the system's notification settings."

export function NotificationsDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const task = useMemo(() => new Task<unknown>(), [])
  const { busy, value, error } = task.state.value
  const unavailable = whyUnavailable()
  useEffect(() => void task.run(() => refresh(client)), [client, task])

  const test = (): Promise<void> =>
    task.run(() => testPush(client.membership).then(() => TEST_SENT))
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
