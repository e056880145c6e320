import { Argument, type Command } from 'commander'
import { lazily } from '../action.ts'
import { count, nonEmpty, TOPIC_ARGUMENT } from '../options.ts'

export function conversationCommands(program: Command): void {
  program
    .command('send')
    .description('send a prompt')
    .argument(...TOPIC_ARGUMENT)
    .argument('<text>', 'in quotes; - reads standard input; put -- before a leading dash', nonEmpty)
    .option('--wait', 'stream the reply, and return when the turn ends')
    .action(lazily(async () => (await import('../actions/send.ts')).send))

  program
    .command('answer')
    .description('answer an approval: allow, always or deny')
    .argument(...TOPIC_ARGUMENT)
    .addArgument(new Argument('<choice>', 'your answer').choices(['allow', 'always', 'deny']))
    .option('--approval <id>', 'its id, from `topic show` (default: the oldest open)', nonEmpty)
    .action(lazily(async () => (await import('../actions/steer.ts')).answer))

  program
    .command('cancel')
    .description('cancel the turn under way')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('../actions/steer.ts')).cancel))

  program
    .command('log')
    .description('print the transcript')
    .argument(...TOPIC_ARGUMENT)
    .option('-n, --tail <count>', 'only the last items', count)
    .option('-f, --follow', 'go on printing items as they finish')
    .action(lazily(async () => (await import('../actions/log.ts')).log))
}
