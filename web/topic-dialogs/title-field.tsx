import type { VNode } from 'preact'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Field } from '../ui/field.tsx'

interface Props {
  initial?: string
  optional?: boolean
}

export function TitleField({ initial, optional }: Props): VNode {
  return (
    <Field label="Title">
      {(control) => (
        <input
          {...control}
          name="title"
          required={!optional}
          autofocus={!optional}
          autocomplete="off"
          maxLength={LIMITS.titleChars}
          placeholder={optional ? 'From the prompt, or the agent' : 'What is the job?'}
          defaultValue={initial}
        />
      )}
    </Field>
  )
}
