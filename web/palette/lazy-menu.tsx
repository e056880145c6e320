import type { FunctionComponent } from 'preact'
import { IconButton } from '../ui/button.tsx'
import type { IconName } from '../ui/icon.tsx'
import { lazy } from '../ui/lazy.tsx'

export interface MenuLook {
  icon: IconName
  label: string
}

/** Keeps a menu's code out of the first paint. A disabled button shows until it has loaded. */
export function lazyMenu<Props extends MenuLook>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  return lazy(load, ({ icon, label }) => <IconButton icon={icon} label={label} disabled />)
}
