import { Fragment, type VNode } from 'preact'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { attempt } from '../ui/toast.tsx'
import { type ActionScope, type PaletteAction, useActions } from './actions.ts'
import { ChordKeys } from './keys.tsx'
import type { MenuLook } from './lazy-menu.tsx'

interface Props extends MenuLook {
  scope: ActionScope
  /** The menu's entries, with a line between groups. */
  groups: readonly (readonly PaletteAction[])[]
  /** Actions that only the palette lists, because they have a control elsewhere. */
  unlisted?: readonly PaletteAction[]
}

/** A menu whose entries the palette offers too. */
export function ActionMenu({ icon, label, scope, groups, unlisted = [] }: Props): VNode {
  useActions(scope, [...unlisted, ...groups.flat()])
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
                {chord && <ChordKeys chord={chord} />}
              </MenuItem>
            ))}
          </Fragment>
        ))}
    </Menu>
  )
}
