import { Argument, type Command, Option } from 'commander'
import { lazily } from '../../cli/action.ts'
import { collect, count, TOPIC_ARGUMENT } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')
const undoActions = (): Promise<typeof import('../undo/actions.ts')> => import('../undo/actions.ts')

export function syncCommands(program: Command): void {
  const sync = program
    .command('sync')
    .description("compare and merge the image and a topic's files")
  const command = (name: string, description: string): Command =>
    sync
      .command(name)
      .description(description)
      .argument(...TOPIC_ARGUMENT)
  const keep = (): Option =>
    new Option('--keep <side>', 'decide every conflict for this side').choices(['image', 'files'])

  command('status', 'list the definitions that differ').action(
    lazily(async () => (await actions()).showStatus),
  )
  command('diff', 'show how they differ').action(lazily(async () => (await actions()).showDiff))
  command('import', "load the files' changes into the image")
    .addOption(keep())
    .action(lazily(async () => (await actions()).importChanges))
  command('export', "write the image's changes to the files")
    .addOption(keep())
    .action(lazily(async () => (await actions()).exportChanges))
  command('take', "take another folder's change")
    .argument('<names...>', "as `sync status` names them, such as 'Cart>>total'")
    .requiredOption('--from <author>', 'the title or id of the topic that made them')
    .action(lazily(async () => (await actions()).takeChanges))
  command('always', 'show or set "Always export"')
    .addArgument(new Argument('[state]', 'leave it out to see the setting').choices(['on', 'off']))
    .action(lazily(async () => (await actions()).alwaysExport))
  const turn = [
    '--turn <id>',
    "the id of the turn's changes, as `log --json` gives it",
    count,
  ] as const
  command('undo', 'undo the changes of the last turn that made any')
    .option(...turn)
    .addOption(
      new Option('--unsure <choice>', "what to do with changes that may be someone else's").choices(
        ['keep', 'undo'],
      ),
    )
    .addOption(
      new Option('--take <name>', 'undo this one of those, and keep the rest (repeatable)')
        .argParser(collect)
        .conflicts('unsure'),
    )
    .action(lazily(async () => (await undoActions()).undo))
  command('redo', 'take back the last undo')
    .option(...turn)
    .action(lazily(async () => (await undoActions()).redo))
  command('history', 'list what was overwritten, or show one entry')
    .argument('[id]', 'the entry to show')
    .action(lazily(async () => (await undoActions()).showHistory))
  command('restore', 'bring back an entry of the history')
    .argument('<id>', 'as `sync history` lists it')
    .option('--only <name>', 'bring back just this definition or file (repeatable)', collect)
    .action(lazily(async () => (await undoActions()).restore))
}
