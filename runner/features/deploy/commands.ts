import { type Command, InvalidArgumentError, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'

export const deployCommands: CommandGroup[] = [
  { heading: 'Start here:', order: 30, declare: declareDeploy },
]

function declareDeploy(program: Command): void {
  program
    .command('deploy')
    .summary('put the relay on Cloudflare, for phones')
    .description('put the relay on your Cloudflare account, with your topics, or upgrade it')
    .option('--name <name>', "the Worker's name (default: as last time, else pharo-relay)", name)
    .addOption(
      new Option('--account <id>', 'the account, if you have several: its id or its name')
        .env('CLOUDFLARE_ACCOUNT_ID')
        .argParser(nonEmpty),
    )
    .option('--dry-run', 'check the upload, with no account, and change nothing')
    .addOption(
      new Option('--url <url>', 'move to a relay that you deployed yourself; reads RELAY_SECRET')
        .argParser(origin)
        .conflicts(['name', 'dryRun']),
    )
    .action(lazily(async () => (await import('./actions.ts')).deploy))
}

/** The name becomes a label of a host name. */
function name(text: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(text)) return text
  throw new InvalidArgumentError('Use up to 63 lower-case letters, digits and inner dashes.')
}

function origin(text: string): string {
  const whole = text.includes('://') ? text.trim() : `https://${text.trim()}`
  if (/^https?:\/\//i.test(whole) && URL.canParse(whole)) return new URL(whole).origin
  throw new InvalidArgumentError('Give a URL such as https://pharo-relay.example.workers.dev.')
}
