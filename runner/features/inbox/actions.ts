import type { Context } from '../../cli/action.ts'
import { currentView, printTopic } from '../../cli/actions/topic.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'

type Action = (context: Context, name: string) => Promise<void>

export const read = filing((open) =>
  control(open, 'markRead', { item: open.topic.head.peek().card?.lastTurn?.item ?? 0 }),
)
export const pin = filing((open) => control(open, 'pin', { pinned: true }))
export const unpin = filing((open) => control(open, 'pin', { pinned: false }))
export const archive = filing((open) => control(open, 'archive', { archived: true }))
export const unarchive = filing((open) => control(open, 'archive', { archived: false }))

/** A command that makes one change, and then shows the topic. */
function filing(change: (open: ConnectedTopic) => Promise<unknown>): Action {
  return (context, name) =>
    withTopic(context, name, async (open) => {
      await change(open)
      printTopic(context, currentView(open))
    })
}
