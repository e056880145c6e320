import type { ComponentProps, VNode } from 'preact'
import { Button } from './button.tsx'

type Props = ComponentProps<typeof Button> & {
  /** Why it cannot be used, which disables it. */
  blocker: string | undefined
  busy?: boolean
}

/** A button that has the runner do something. */
export function ControlButton({ blocker, busy, icon, disabled, title, ...rest }: Props): VNode {
  return (
    <Button
      {...rest}
      icon={busy ? 'spinner' : icon}
      title={blocker?.replaceAll('`', '') ?? title}
      disabled={disabled || busy || blocker !== undefined}
    />
  )
}
