import { type Command, Option } from 'commander'
import type { Status } from '../../../shared/protocol/status.ts'
import { goalCommand } from '../../features/goals/commands.ts'
import { lifecycleCommands } from '../../features/lifecycle/commands.ts'
import { pickerCommands } from '../../features/session/commands.ts'
import { lazily } from '../action.ts'
import { commaList, nonEmpty, TOPIC_ARGUMENT } from '../options.ts'

// Not taken from the protocol's schema, which would load zod for every `--help`.
const STATUSES: Status[] = ['initial', 'working', 'waitingForHuman', 'endTurn', 'goalAchieved']

export function topicCommands(program: Command): void {
  const topic = program.command('topic').description('create, list and change topics')
  topic.commandsGroup('Topics:')

  topic
    .command('new')
    .description('create a topic')
    .requiredOption('--title <title>', 'what to call it', nonEmpty)
    .requiredOption('--agent <agent>', 'one of `pharo-relay agents`', nonEmpty)
    .option(
      '--runner <runner>',
      "one of `pharo-relay runners` (default: this home's own)",
      nonEmpty,
    )
    .option('--dir <dir>', 'where the agent works (default: a new folder in the root)', nonEmpty)
    .option('--packages <names>', 'its Pharo packages, separated by commas', commaList)
    .option('--worktree', 'work in a new git worktree of --dir, on a branch of its own')
    .action(lazily(async () => (await import('../actions/topic.ts')).newTopic))

  topic
    .command('adopt')
    .summary("carry on in pharo-agentic-browser's folders")
    .description("make a topic for each topic's folder in the root that has none")
    .requiredOption('--agent <agent>', 'one of `pharo-relay agents`', nonEmpty)
    .option(
      '--runner <runner>',
      "one of `pharo-relay runners` (default: this home's own)",
      nonEmpty,
    )
    .action(lazily(async () => (await import('../../features/lifecycle/adopt-action.ts')).adopt))

  topic
    .command('list')
    .description('list the topics, those that need you first')
    .addOption(new Option('--sort <order>', 'the order').choices(['updated', 'created', 'title']))
    .option('--filter <text>', 'only those whose title contains this')
    .addOption(new Option('--status <status>', 'only those in this status').choices(STATUSES))
    .action(lazily(async () => (await import('../actions/topic.ts')).listTopics))

  topic
    .command('show')
    .description("show a topic's status and open approvals")
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('../actions/topic.ts')).showTopic))

  goalCommand(topic)

  topic.commandsGroup('Changing one:')
  lifecycleCommands(topic)

  topic
    .command('rebind')
    .description('move a topic to the image that is running now')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('../../features/sync/actions.ts')).rebind))

  topic.commandsGroup('Its agent:')
  pickerCommands(topic)
}
