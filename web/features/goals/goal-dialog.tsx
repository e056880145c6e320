import type { VNode } from 'preact'
import { setGoal } from '../../../shared/features/goals/client.ts'
import { packageNames } from '../../../shared/support/typed.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import type { ReadField } from '../../ui/use-submit.ts'
import { VERBATIM } from '../../ui/verbatim.ts'

const PLACES = [
  { clean: undefined, label: 'A clean copy, if possible' },
  { clean: true, label: 'Only a clean copy' },
  { clean: false, label: "The topic's image" },
]

export function GoalDialog({ onClose }: { onClose(): void }): VNode {
  const { topic, following } = useOpenTopic()
  const runner = useClient().runners.value.find(({ id }) => id === topic.runner)
  const checks = runner?.goalChecks ?? []
  const current = topic.head.value.card?.goal
  function save(field: ReadField): void {
    const packages = packageNames(field('packages'))
    const clean = packages.length > 0 && field('clean') ? field('clean') === 'true' : undefined
    setGoal(topic, field('text'), { packages, clean, command: field('command') || undefined })
    following.value = true
  }
  if (current?.result !== undefined) {
    return (
      <Dialog title="Set a goal" onClose={onClose}>
        <Notice tone="muted">
          This topic's goal is achieved. Continue or reset the topic to set another.
        </Notice>
      </Dialog>
    )
  }
  return (
    <FormDialog
      title={current ? 'Replace the goal' : 'Set a goal'}
      verb="Set goal"
      action={save}
      onClose={onClose}
    >
      <Field label="Goal" hint="The agent is prompted again until it reports that this is true.">
        {(control) => (
          <textarea
            {...control}
            name="text"
            rows={4}
            required
            autofocus
            defaultValue={current?.text}
          />
        )}
      </Field>
      <Field label="Tests that must pass" hint="Packages of SUnit tests, separated by commas.">
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            name="packages"
            placeholder="Optional"
            defaultValue={current?.check?.packages?.join(', ')}
          />
        )}
      </Field>
      <Field
        label="Where the tests run"
        hint="A clean copy is the saved image with only the topic's files loaded. It needs a VM."
      >
        {(control) => (
          <select {...control} name="clean">
            {PLACES.map(({ clean, label }) => (
              <option
                key={label}
                value={String(clean ?? '')}
                selected={clean === current?.check?.clean}
              >
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      {checks.length > 0 && (
        <Field label="Command that must succeed">
          {(control) => (
            <select {...control} name="command">
              <option value="">None</option>
              {checks.map((name) => (
                <option key={name} selected={name === current?.check?.command}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
    </FormDialog>
  )
}
