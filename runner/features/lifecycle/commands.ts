import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { commaList, nonEmpty, topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const lifecycleCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Changing one:', order: 10, declare: declareRenameAndCopy },
  { parent: 'topic', heading: 'Changing one:', order: 30, declare: declareChanges },
]

function declareRenameAndCopy(topic: Command): void {
  topicCommand(topic, 'rename', 'give a topic another title; its directory keeps its name')
    .summary("change a topic's title")
    .argument('<title>', 'the new title', nonEmpty)
    .action(lazily(async () => (await actions()).changeTitle))

  topicCommand(topic, 'copy', 'make a topic with the same agent, directory, packages and settings')
    .summary('make an empty topic that is set up alike')
    .option('--title <title>', 'what to call it (default: "(Copy) " and the title)', nonEmpty)
    .action(lazily(async () => (await actions()).copy))
}

function declareChanges(topic: Command): void {
  topicCommand(topic, 'agent', "change a topic's agent, which starts a new conversation")
    .summary("change a topic's agent")
    .argument('<agent>', 'one of `pharo-relay agents`', nonEmpty)
    .action(lazily(async () => (await actions()).setAgent))

  topicCommand(topic, 'dir', "change a topic's directory; no files are moved")
    .argument('<dir>', 'inside the root or an --allow-dir', nonEmpty)
    .action(lazily(async () => (await actions()).setDirectory))

  topicCommand(topic, 'packages', "set a topic's Pharo packages")
    .argument('<names>', 'separated by commas; * stands for any text, and "" for none', commaList)
    .action(lazily(async () => (await actions()).setPackages))

  topicCommand(topic, 'reset', "drop a topic's goal and the agent's memory; the transcript stays")
    .summary("drop the goal and the agent's memory")
    .action(lazily(async () => (await actions()).reset))

  topicCommand(topic, 'delete', "delete a topic's transcript for every device; its files stay")
    .summary('delete a transcript; its files stay')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(lazily(async () => (await actions()).removeTopic))
}
