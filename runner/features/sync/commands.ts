import { Argument, type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const syncCommands: CommandGroup[] = [
  { heading: 'Code:', order: 20, declare: declareSync },
  { parent: 'topic', heading: 'Changing one:', order: 50, declare: declareRebind },
]

function declareSync(program: Command): void {
  const sync = program
    .command('sync')
    .description("compare and merge the image and a topic's files")
  const keep = (): Option =>
    new Option('--keep <side>', 'decide every conflict for this side').choices(['image', 'files'])

  topicCommand(sync, 'status', 'list the definitions that differ').action(
    lazily(async () => (await actions()).showStatus),
  )
  topicCommand(sync, 'diff', 'show how they differ').action(
    lazily(async () => (await actions()).showDiff),
  )
  topicCommand(sync, 'import', "load the files' changes into the image")
    .addOption(keep())
    .action(lazily(async () => (await actions()).importChanges))
  topicCommand(sync, 'export', "write the image's changes to the files")
    .addOption(keep())
    .action(lazily(async () => (await actions()).exportChanges))
  topicCommand(sync, 'take', "take another folder's change")
    .argument('<names...>', "as `sync status` names them, such as 'Cart>>total'")
    .requiredOption('--from <author>', 'the title or id of the topic that made them')
    .action(lazily(async () => (await actions()).takeChanges))
  topicCommand(sync, 'always', 'show or set "Always export"')
    .addArgument(new Argument('[state]', 'leave it out to see the setting').choices(['on', 'off']))
    .action(lazily(async () => (await actions()).alwaysExport))
}

function declareRebind(topic: Command): void {
  topicCommand(topic, 'rebind', 'move a topic to the image that is running now').action(
    lazily(async () => (await actions()).rebind),
  )
}
