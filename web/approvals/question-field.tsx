import '../ui/field.css'
import { useSignal } from '@preact/signals'
import type { TargetedEvent, VNode } from 'preact'
import { useId } from 'preact/hooks'
import type { Choice, Field } from '../../shared/features/questions/schema.ts'
import type { FormValue } from '../../shared/protocol/entries.ts'
import { revealReordering } from '../../shared/support/inert.ts'

interface ControlProps<Kind extends Field> {
  field: Kind
  value: FormValue | undefined
  /** Undefined leaves the field unanswered. */
  onChange(value: FormValue | undefined): void
}

type Picked = Extract<Field, { type: 'boolean' | 'oneOf' | 'anyOf' }>
type Typed = Exclude<Field, Picked>
type Option = Omit<Choice, 'value'> & { value: string | boolean }

/** A checkbox could not tell "no" from no answer. */
const YES_OR_NO: Option[] = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
]

const KEYBOARDS: Partial<Record<string, string>> = { email: 'email', uri: 'url' }

export function QuestionField({
  field,
  fault,
  ...control
}: ControlProps<Field> & { fault: string | undefined }): VNode {
  const label = revealReordering(field.label)
  const isPicked = 'choices' in field || field.type === 'boolean'
  return (
    <fieldset class="question-field">
      <legend>
        {label}
        {field.required && <small class="hint"> (required)</small>}
      </legend>
      {field.description && <p class="plain-text">{revealReordering(field.description)}</p>}
      {isPicked ? <Options field={field} {...control} /> : <Input field={field} {...control} />}
      {fault && (
        <p role="alert" data-tone="danger">
          {label} {fault}.
        </p>
      )}
    </fieldset>
  )
}

function Options({ field, value, onChange }: ControlProps<Picked>): VNode {
  const group = useId()
  const options: Option[] = field.type === 'boolean' ? YES_OR_NO : field.choices
  const isPicked = (option: Option): boolean => [value].flat().includes(option.value)

  function toggle(option: Option): void {
    if (field.type === 'anyOf') {
      const picks = field.choices.filter((each) => isPicked(each) !== (each === option))
      onChange(picks.length > 0 ? picks.map((each) => each.value) : undefined)
    } else {
      // A second tap clears an optional choice, so that the user can type another answer instead.
      onChange(isPicked(option) && !field.required ? undefined : option.value)
    }
  }

  return (
    <>
      {options.map((option, index) => (
        <label key={index} class="checkbox" data-harmless>
          <input
            type={field.type === 'anyOf' ? 'checkbox' : 'radio'}
            name={group}
            checked={isPicked(option)}
            onClick={() => toggle(option)}
          />
          <span>
            {revealReordering(option.label)}
            {option.description && (
              <small class="hint">{revealReordering(option.description)}</small>
            )}
            {option.preview && <code>{revealReordering(option.preview)}</code>}
          </span>
        </label>
      ))}
    </>
  )
}

function Input({ field, value, onChange }: ControlProps<Typed>): VNode {
  // The text is kept as typed, since "1." and "1" are the same number.
  const text = useSignal(String(value ?? ''))

  function change(typed: string): void {
    text.value = typed
    const isNumber = field.type !== 'text' && Number.isFinite(Number(typed))
    if (typed.trim() === '') onChange(undefined)
    else onChange(isNumber ? Number(typed) : typed)
  }

  const attributes = {
    class: 'field-control',
    'aria-label': field.label,
    autocomplete: 'off',
    value: text.value,
    onInput: (event: TargetedEvent<HTMLInputElement>) => change(event.currentTarget.value),
  }
  if (field.type === 'text' && field.format === 'date') return <input type="date" {...attributes} />
  return <input type="text" inputMode={keyboardFor(field)} {...attributes} />
}

function keyboardFor(field: Typed): string | undefined {
  if (field.type === 'text') return field.format && KEYBOARDS[field.format]
  // A phone's pad of digits has no minus sign.
  return field.type === 'integer' && (field.min ?? -1) >= 0 ? 'numeric' : undefined
}
