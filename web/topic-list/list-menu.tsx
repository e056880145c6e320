import type { VNode } from 'preact'
import { Status } from '../../shared/protocol/status.ts'
import { ActionMenu } from '../palette/action-menu.tsx'
import type { MenuLook } from '../palette/lazy-menu.tsx'
import { labelOf } from '../status/topic-status.tsx'
import { arrange, arrangement, grouped, ORDERS, setGrouped } from './arrangement.ts'

export function ListMenu(look: MenuLook): VNode {
  const now = arrangement.value
  const orders = ORDERS.map(([sort, label]) => ({
    label,
    checked: now.sort === sort,
    run: () => arrange({ sort }),
  }))
  const statuses = [undefined, ...Status.options].map((status) => ({
    label: status ? labelOf(status) : 'Any status',
    checked: now.status === status,
    run: () => arrange({ status }),
  }))
  const grouping = [false, true].map((on) => ({
    label: on ? 'Group by project' : 'One list',
    checked: grouped.value === on,
    run: () => setGrouped(on),
  }))
  return <ActionMenu {...look} scope="List" groups={[orders, grouping, statuses]} />
}
