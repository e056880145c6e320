import './button.css'
import type { ComponentProps, VNode } from 'preact'
import { Icon, type IconName } from './icon.tsx'

type Props = Omit<ComponentProps<'button'>, 'class'> & {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger'
  icon?: IconName
  class?: string
}

export function Button({
  variant = 'secondary',
  icon,
  class: extra = '',
  children,
  ...rest
}: Props): VNode {
  return (
    <button type="button" class={`button ${extra}`} data-variant={variant} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}

export function IconButton({
  label,
  class: extra = '',
  ...rest
}: Props & { icon: IconName; label: string }): VNode {
  return (
    <Button
      variant="quiet"
      class={`icon-button ${extra}`}
      aria-label={label}
      title={label}
      {...rest}
    />
  )
}
