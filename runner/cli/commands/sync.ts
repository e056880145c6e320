import { type Command, Option } from 'commander'
import { lazily } from '../action.ts'
import { TOPIC_ARGUMENT } from '../options.ts'

const actions = (): Promise<typeof import('../actions/sync.ts')> => import('../actions/sync.ts')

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
  command('undo', 'undo the changes of the last turn that made any').action(
    lazily(async () => (await actions()).undoChanges),
  )
}
