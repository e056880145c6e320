import type { Command } from 'commander'
import { lazily } from '../action.ts'
import { commaList, nonEmpty, TOPIC_ARGUMENT } from '../options.ts'
import { goalCommand } from './goal.ts'

export function topicCommands(program: Command): void {
  const topic = program.command('topic').description('create, list and show topics')

  topic
    .command('new')
    .description('create a topic')
    .requiredOption('--title <title>', 'what to call it', nonEmpty)
    .requiredOption('--agent <name>', 'one of `pharo-relay agents`', nonEmpty)
    .option('--dir <dir>', 'where the agent works (default: a new folder in the root)', nonEmpty)
    .option('--packages <names>', 'its Pharo packages, separated by commas', commaList)
    .action(lazily(async () => (await import('../actions/topic.ts')).newTopic))

  topic
    .command('list')
    .description('list the topics, those that need you first')
    .action(lazily(async () => (await import('../actions/topic.ts')).listTopics))

  topic
    .command('show')
    .description("show a topic's status and open approvals")
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('../actions/topic.ts')).showTopic))

  topic
    .command('rebind')
    .description('move a topic to the image that is running now')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('../actions/sync.ts')).rebind))

  goalCommand(topic)
}
