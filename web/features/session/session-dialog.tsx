import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { describeUsage } from '../../../shared/protocol/describe-usage.ts'
import { type Offer, type Picker, PickerName } from '../../../shared/protocol/session.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Facts } from '../../ui/facts.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { LazySessionActions } from '../inspector/index.tsx'

const LABELS: Record<PickerName, string> = { model: 'Model', mode: 'Mode', effort: 'Effort' }

export function SessionDialog({ onClose }: { onClose(): void }): VNode {
  const { topic } = useOpenTopic()
  const control = useControl()
  const blocker = useRunnerBlocker(topic.runner)
  const online = blocker === undefined
  const { offer = {}, usage } = topic.head.value
  const task = useMemo(() => new AsyncAction<Offer>(), [])
  const wanted = useSignal<Partial<Record<PickerName, string>>>({})
  const { busy, error } = task.state.value
  const known = Object.keys(offer).length > 0
  const offered = PickerName.options.some((name) => offer[name])
  const facts = describeUsage(usage)

  useEffect(() => {
    if (!known && online) void task.run(() => control('connect', {}))
  }, [known, online, task, topic])

  async function pick(picker: PickerName, choice: string): Promise<void> {
    wanted.value = { [picker]: choice }
    await task.run(() => control('pick', { picker, choice }))
    wanted.value = {}
  }

  return (
    <Dialog title="Model and mode" onClose={onClose}>
      <div class="stack">
        {PickerName.options.map((name) => {
          const picker = offer[name]
          return (
            picker && (
              <PickerField
                key={name}
                label={LABELS[name]}
                picker={{ ...picker, current: wanted.value[name] ?? picker.current }}
                disabled={!online || busy === true}
                onPick={(choice) => pick(name, choice)}
              />
            )
          )
        })}
        {blocker && <Notice tone="warning">{blocker}</Notice>}
        {busy && !known && (
          <Notice tone="muted" role="status">
            Starting the agent to see what it offers…
          </Notice>
        )}
        {!busy && !offered && (known || task.state.value.value) && (
          <Notice tone="muted">This agent offers no choice of model or mode.</Notice>
        )}
        <Failure error={error} />
        {facts.length > 0 && <Facts facts={facts} />}
        {offer.inspectable && <LazySessionActions onLeave={onClose} />}
      </div>
    </Dialog>
  )
}

interface PickerProps {
  label: string
  picker: Picker
  disabled: boolean
  onPick(choice: string): void
}

function PickerField({
  label,
  picker: { current, choices },
  disabled,
  onPick,
}: PickerProps): VNode {
  const chosen = choices.find(({ id }) => id === current)
  return (
    <Field label={label} hint={chosen?.description}>
      {(control) => (
        <select
          {...control}
          value={current}
          disabled={disabled}
          onChange={(event) => onPick(event.currentTarget.value)}
        >
          {!chosen && (
            <option value={current} disabled>
              {current}
            </option>
          )}
          {choices.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}
