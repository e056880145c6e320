import { type Command, InvalidArgumentError, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, portOption } from '../../cli/options.ts'

export const backupCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 40, declare: declareBackup },
]

function declareBackup(program: Command): void {
  program
    .command('backup')
    .summary('save the workspace in one sealed file')
    .description('save the whole workspace in one file, under a passphrase')
    .argument('<file>', 'the file to make', nonEmpty)
    .action(lazily(async () => (await import('./backup.ts')).backup))

  const to = new Option(
    '--to <relay>',
    "a relay's URL, or local (default: where the backup was made)",
  )
  program
    .command('restore')
    .summary('bring a backup into this home')
    .description('bring a backup into this home and its relay, replacing nothing')
    .argument('<file>', 'a file from `pharo-relay backup`', nonEmpty)
    .addOption(to.argParser(relayAddress))
    .option(
      '--root <dir>',
      "the runner's root on this machine (default: as in the backup)",
      nonEmpty,
    )
    .addOption(portOption())
    .action(lazily(async () => (await import('./restore-action.ts')).restoreBackup))
}

function relayAddress(text: string): string {
  const given = text.trim()
  if (given.toLowerCase() === 'local') return 'local'
  const url = given.includes('://') ? given : `https://${given}`
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url).origin
  throw new InvalidArgumentError('Give local, or a URL such as https://relay.example.workers.dev.')
}
