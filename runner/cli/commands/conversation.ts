import { Argument, type Command } from 'commander'
import { lazily } from '../action.ts'
import { collect, count, nonEmpty, TOPIC_ARGUMENT } from '../options.ts'

const queue = (): Promise<typeof import('../actions/queue.ts')> => import('../actions/queue.ts')

const TEXT_ARGUMENT = [
  '<text>',
  'in quotes; - reads standard input; put -- before a leading dash',
] as const
const PROMPT_ARGUMENT = ['<prompt>', 'the start of its id, from `queue`'] as const

export function conversationCommands(program: Command): void {
  program
    .command('send')
    .description('send a prompt')
    .argument(...TOPIC_ARGUMENT)
    .argument(...TEXT_ARGUMENT, nonEmpty)
    .option('--attach <file>', 'send this file with it (repeatable)', collect)
    .option('--now', 'stop the turn under way, and go before the prompts that wait')
    .option('--wait', 'stream the reply, and return when the turn ends')
    .action(lazily(async () => (await import('../actions/send.ts')).send))

  const queueCommand = program
    .command('queue')
    .description('list, edit or withdraw waiting prompts')
  queueCommand
    .command('list', { isDefault: true })
    .description('list the prompts that wait (the default)')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await queue()).list))
  queueCommand
    .command('edit')
    .description("replace a prompt's text; it keeps its place")
    .argument(...TOPIC_ARGUMENT)
    .argument(...PROMPT_ARGUMENT, nonEmpty)
    .argument(...TEXT_ARGUMENT, nonEmpty)
    .action(lazily(async () => (await queue()).edit))
  queueCommand
    .command('withdraw')
    .description('take a prompt back')
    .argument(...TOPIC_ARGUMENT)
    .argument(...PROMPT_ARGUMENT, nonEmpty)
    .action(lazily(async () => (await queue()).withdraw))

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
