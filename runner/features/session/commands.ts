import type { Command } from 'commander'
import type { PickerName } from '../../../shared/protocol/session.ts'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

const PICKERS: Record<PickerName, string> = {
  model: "list the agent's models, or choose one",
  mode: "list the agent's modes, or choose one",
  effort: 'list how hard the model can think, or choose',
}

export const sessionCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Its agent:', order: 10, declare: declarePickers },
]

function declarePickers(topic: Command): void {
  for (const picker of Object.keys(PICKERS) as PickerName[]) {
    topic
      .command(picker)
      .description(PICKERS[picker])
      .argument(...TOPIC_ARGUMENT)
      .argument('[choice]', "a choice's id or name", nonEmpty)
      .action(lazily(async () => (await import('./actions.ts')).pickerAction(picker)))
  }
}
