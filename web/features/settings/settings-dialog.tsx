import './settings.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { NoRunner } from '../../runners/runner-field.tsx'
import type { TopicDialogProps } from '../../slots/feature.ts'
import { useClient } from '../../state/session.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { SettingsForm } from './settings-form.tsx'

export function TopicSettingsDialog({ info, onClose }: TopicDialogProps): VNode {
  return (
    <Dialog title="Topic settings" onClose={onClose}>
      <SettingsForm runner={info.runner} topic={info.id} onSaved={onClose} />
    </Dialog>
  )
}

export function GlobalSettingsDialog({ onClose }: { onClose(): void }): VNode {
  const runners = useClient().runners.value
  // The list reorders as runners come and go, which must not swap the form under an edit.
  const chosen = useSignal(runners[0]?.id)
  const runner = chosen.value ?? runners[0]?.id
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div class="stack">
        {runners.length > 1 && (
          <Field label="Runner">
            {(control) => (
              <select
                {...control}
                value={runner}
                onChange={(event) => (chosen.value = event.currentTarget.value)}
              >
                {runners.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            )}
          </Field>
        )}
        {runner ? <SettingsForm key={runner} runner={runner} onSaved={onClose} /> : <NoRunner />}
      </div>
    </Dialog>
  )
}
