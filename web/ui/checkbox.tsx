import './field.css'
import type { ComponentProps, VNode } from 'preact'

type Props = Pick<ComponentProps<'input'>, 'name' | 'checked' | 'onChange'> & {
  hint?: string
  children: string
}

export function Checkbox({ hint, children, ...input }: Props): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...input} />
      <span>
        {children}
        {hint && <small class="hint">{hint}</small>}
      </span>
    </label>
  )
}
