import { type Command, InvalidArgumentError, Option } from 'commander'
import { lazily } from '../../cli/action.ts'
import { commaList, count, nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

const MOST_HITS = 1000

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

/** The subcommands of `topic` that change, copy, export or delete one. */
export function lifecycleCommands(topic: Command): void {
  const command = (name: string, description: string): Command =>
    topic
      .command(name)
      .description(description)
      .argument(...TOPIC_ARGUMENT)

  command('rename', 'give a topic another title; its directory keeps its name')
    .summary("change a topic's title")
    .argument('<title>', 'the new title', nonEmpty)
    .action(lazily(async () => (await actions()).rename))

  command('copy', 'make a topic with the same agent, directory, packages and settings')
    .summary('make an empty topic that is set up alike')
    .option('--title <title>', 'what to call it (default: "(Copy) " and the title)', nonEmpty)
    .action(lazily(async () => (await actions()).copy))

  command('fork', "make a topic that goes on from a finished exchange, with the agent's memory")
    .summary('make a topic that goes on from an exchange')
    .option(
      '--at <exchange>',
      "its number, counted from 1 or back from -1, or its prompt's id (default: the latest)",
      nonEmpty,
    )
    .option('--title <title>', 'what to call it (default: "(Fork) " and the title)', nonEmpty)
    .action(lazily(async () => (await import('../fork/actions.ts')).fork))

  command('agent', "change a topic's agent, which starts a new conversation")
    .summary("change a topic's agent")
    .argument('<agent>', 'one of `pharo-relay agents`', nonEmpty)
    .action(lazily(async () => (await actions()).setAgent))

  command('dir', "change a topic's directory; no files are moved")
    .argument('<dir>', 'inside the root or an --allow-dir', nonEmpty)
    .action(lazily(async () => (await actions()).setDirectory))

  command('packages', "set a topic's Pharo packages")
    .argument('<names>', 'separated by commas; * stands for any text, and "" for none', commaList)
    .action(lazily(async () => (await actions()).setPackages))

  command('reset', "drop a topic's goal and the agent's memory; the transcript stays")
    .summary("drop the goal and the agent's memory")
    .action(lazily(async () => (await actions()).reset))

  command('delete', "delete a topic's transcript for every device; its files stay")
    .summary('delete a transcript; its files stay')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(lazily(async () => (await actions()).remove))

  command('export', "print a topic's whole transcript")
    .addOption(
      new Option('--format <format>', "(default: by the file's name, else markdown)").choices([
        'markdown',
        'json',
      ]),
    )
    .option('-o, --output <file>', 'write it to this new file instead', nonEmpty)
    .action(lazily(async () => (await import('../export/actions.ts')).exportTranscript))
}

export function searchCommands(program: Command): void {
  program
    .command('search')
    .description('find a phrase in titles and transcripts')
    .argument('<text...>', 'case and accents do not matter')
    .option('--limit <number>', 'the most matches to show (default: 50)', (text) => {
      if (count(text) >= 1 && count(text) <= MOST_HITS) return count(text)
      throw new InvalidArgumentError(`Give a number from 1 to ${MOST_HITS}.`)
    })
    .action(lazily(async () => (await import('../search/actions.ts')).searchTopics))
}
