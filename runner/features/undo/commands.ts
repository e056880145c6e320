import { type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { collect, topicCommand, wholeNumber } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const undoCommands: CommandGroup[] = [{ parent: 'sync', order: 10, declare: declareUndo }]

function declareUndo(sync: Command): void {
  const turn = [
    '--turn <id>',
    "the id of the turn's changes, as `log --json` gives it",
    wholeNumber,
  ] as const
  topicCommand(sync, 'undo', 'undo the changes of the last turn that made any')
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
    .action(lazily(async () => (await actions()).undoChanges))
  topicCommand(sync, 'redo', 'take back the last undo')
    .option(...turn)
    .action(lazily(async () => (await actions()).redoChanges))
  topicCommand(sync, 'history', 'list what was overwritten, or show one entry')
    .argument('[id]', 'the entry to show')
    .action(lazily(async () => (await actions()).showHistory))
  topicCommand(sync, 'restore', 'bring back an entry of the history')
    .argument('<id>', 'as `sync history` lists it')
    .option('--only <name>', 'bring back just this definition or file (repeatable)', collect)
    .action(lazily(async () => (await actions()).restoreVersions))
}
