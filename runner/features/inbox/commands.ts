import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { topicCommand } from '../../cli/options.ts'

export const inboxCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Changing one:', order: 25, declare },
]

const SUMMARIES = [
  ['read', "clear a topic's unread mark on every device"],
  ['pin', 'keep a topic near the top of the list'],
  ['unpin', 'let a topic take its usual place'],
  ['archive', 'put a topic away until its next turn'],
  ['unarchive', 'bring a topic back to the list'],
] as const

function declare(topic: Command): void {
  for (const [name, summary] of SUMMARIES) {
    topicCommand(topic, name, summary).action(
      lazily(async () => (await import('./actions.ts'))[name]),
    )
  }
}
