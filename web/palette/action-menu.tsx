import { Fragment, type VNode } from 'preact'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { attempt } from '../ui/toast.tsx'
import { type Action, type Scope, useOffer } from './actions.ts'
import { Keys } from './keys.tsx'
import type { MenuLook } from './lazy-menu.tsx'

interface Props extends MenuLook {
  scope: Scope
  /** A line divides each from the next. */
  groups: readonly (readonly Action[])[]
  /** For the palette alone, because they have a control of their own. */
  unlisted?: readonly Action[]
}

/** A menu whose entries the palette offers too. */
export function ActionMenu({ icon, label, scope, groups, unlisted = [] }: Props): VNode {
  useOffer(scope, [...unlisted, ...groups.flat()])
  return (
    <Menu icon={icon} label={label}>
      {groups
        .filter((group) => group.length > 0)
        .map((group, index) => (
          <Fragment key={index}>
            {index > 0 && <hr />}
            {group.map(({ label, chord, checked, run }) => (
              <MenuItem key={label} checked={checked} onSelect={() => attempt(run)}>
                {label}
                {chord && <Keys chord={chord} />}
              </MenuItem>
            ))}
          </Fragment>
        ))}
    </Menu>
  )
}
