import type { VNode } from 'preact'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Field } from '../ui/field.tsx'

export function TitleField({ initial }: { initial?: string }): VNode {
  return (
    <Field label="Title">
      {(control) => (
        <input
          {...control}
          name="title"
          required
          autofocus
          autocomplete="off"
          maxLength={LIMITS.titleChars}
          placeholder="What is the job?"
          defaultValue={initial}
        />
      )}
    </Field>
  )
}
