import type { VNode } from 'preact'
import type { SettingView } from '../../../shared/features/settings/schema.ts'
import { IconButton } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'

const FLAG_CHOICES = [
  { value: 'true', label: 'On' },
  { value: 'false', label: 'Off' },
]

interface Props {
  view: SettingView
  level: SettingView['source']
  /** What was typed, null for a reset, or undefined while untouched. */
  edit: unknown
  onEdit(value: string | null): void
}

/** Values are sent as typed. The runner parses them as it does those in the settings file. */
export function SettingField({ view, level, edit, onEdit }: Props): VNode {
  const { label, unit, description, type } = view
  const shown = edit === undefined ? view.value : (edit ?? view.fallback)
  const value = typeof shown === 'string' ? shown : JSON.stringify(shown)
  const isOwn = edit === undefined ? view.source === level : edit !== null
  const choices = type === 'flag' ? FLAG_CHOICES : view.choices
  return (
    <Field label={unit ? `${label} (${unit})` : label} hint={description}>
      {(control) => (
        <div class="setting-control">
          {choices ? (
            <select {...control} value={value} onChange={(e) => onEdit(e.currentTarget.value)}>
              {choices.map((choice) => (
                <option key={choice.value} value={choice.value}>
                  {choice.label}
                </option>
              ))}
            </select>
          ) : (
            <input
              {...control}
              {...VERBATIM}
              inputMode={type === 'number' ? 'decimal' : 'text'}
              required={type === 'number'}
              value={value}
              onInput={(event) => onEdit(event.currentTarget.value)}
            />
          )}
          {isOwn && (
            <IconButton icon="undo" label={`Reset: ${label}`} onClick={() => onEdit(null)} />
          )}
        </div>
      )}
    </Field>
  )
}
