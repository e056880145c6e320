import { type Command, InvalidArgumentError, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'
import { OLDEST_VERSION, STABLE_VERSION } from '../../image/setup/version.ts'

export const setupCommands: CommandGroup[] = [{ parent: 'image', order: 20, declare: declareNew }]

function declareNew(image: Command): void {
  image
    .command('new')
    .description('download or copy an image, ready for use')
    .argument('<name>', 'what topics and devices will call it')
    .addOption(
      new Option('--pharo-version <number>', 'the Pharo to download')
        .argParser(pharoVersion)
        .default(STABLE_VERSION)
        .conflicts(['from', 'vm']),
    )
    .option('--from <file>', 'an image file to copy, in place of a download', nonEmpty)
    .option('--vm <file>', 'the VM for --from (default: the one that is found)', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).newImage))
}

/** Pharo's own scripts and files write 13 as 13.0 and as 130. */
function pharoVersion(text: string): string {
  const version = /^(\d\d)(\.?0)?$/.exec(text.trim())?.[1]
  if (version && Number(version) >= OLDEST_VERSION) return version
  throw new InvalidArgumentError(`Give ${OLDEST_VERSION} or a later version.`)
}
