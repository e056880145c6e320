import { Argument, type Command, Option } from 'commander'
import type { Status } from '../../shared/protocol/status.ts'
import { type CommandGroup, lazily } from './action.ts'
import { collect, commaList, nonEmpty, rootOption, TOPIC_ARGUMENT, wholeNumber } from './options.ts'

const queue = (): Promise<typeof import('./actions/queue.ts')> => import('./actions/queue.ts')

const TEXT_ARGUMENT = [
  '<text>',
  'in quotes; - reads standard input; put -- before a leading dash',
] as const
const PROMPT_ARGUMENT = ['<prompt>', 'the start of its id, from `queue`'] as const

// Not taken from the protocol's schema, which would load zod for every `--help`.
const STATUSES: Status[] = ['initial', 'working', 'waitingForHuman', 'endTurn', 'goalAchieved']

export const coreCommands: CommandGroup[] = [
  { heading: 'Topics:', order: 10, declare: declareTopic },
  { parent: 'topic', heading: 'Topics:', order: 10, declare: declareNew },
  { parent: 'topic', heading: 'Topics:', order: 30, declare: declareListAndShow },
  { heading: 'Topics:', order: 20, declare: declareConversation },
  { heading: 'Set-up:', order: 10, declare: declareAgents },
]

function declareTopic(program: Command): void {
  program.command('topic').description('create, list and change topics')
}

function declareNew(topic: Command): void {
  topic
    .command('new')
    .description('create a topic')
    .option('--title <title>', 'what to call it (default: from the prompt or the agent)', nonEmpty)
    .option('--prompt <text>', 'its first prompt; - reads standard input', nonEmpty)
    .requiredOption('--agent <agent>', 'one of `pharo-relay agents`', nonEmpty)
    .option(
      '--runner <runner>',
      "one of `pharo-relay runners` (default: this home's own)",
      nonEmpty,
    )
    .option('--dir <dir>', 'where the agent works (default: a new folder in the root)', nonEmpty)
    .option('--packages <names>', 'its Pharo packages, separated by commas', commaList)
    .option('--worktree', 'work in a new git worktree of --dir, on a branch of its own')
    .addOption(worktreeOption('--base <branch>', 'start the worktree from this branch'))
    .addOption(worktreeOption('--branch <name>', "name the worktree's branch"))
    .option('--model <model>', "one of the agent's models", nonEmpty)
    .option('--mode <mode>', "one of the agent's modes", nonEmpty)
    .option('--image <image>', 'one of `pharo-relay image list` (default: default)', nonEmpty)
    .option('--own-image', 'work in a copy of the image (the default with --worktree and a VM)')
    .option('--no-own-image', 'share the image, even with --worktree')
    .action(lazily(async () => (await import('./actions/topic.ts')).newTopic))
}

function worktreeOption(flags: string, help: string): Option {
  return new Option(flags, help).argParser(nonEmpty).implies({ worktree: true })
}

function declareListAndShow(topic: Command): void {
  topic
    .command('list')
    .description('list the topics, those that need you first')
    .addOption(new Option('--sort <order>', 'the order').choices(['updated', 'created', 'title']))
    .option('--filter <text>', 'only those whose title contains this')
    .addOption(new Option('--status <status>', 'only those in this status').choices(STATUSES))
    .option('--archived', 'only the archived ones')
    .option('--group', 'under a heading for each project')
    .action(lazily(async () => (await import('./actions/topic.ts')).listTopics))

  topic
    .command('show')
    .description("show a topic's status and open approvals")
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('./actions/topic.ts')).showTopic))
}

function declareConversation(program: Command): void {
  program
    .command('send')
    .description('send a prompt')
    .argument(...TOPIC_ARGUMENT)
    .argument(...TEXT_ARGUMENT, nonEmpty)
    .option('--attach <file>', 'send this file with it (repeatable)', collect)
    .option('--now', 'stop the turn under way, and go before the prompts that wait')
    .option('--wait', 'stream the reply, and return when the turn ends')
    .addOption(
      new Option(
        '--at <time>',
        'send it later: 18:30, "in 2h", or reset after a usage limit',
      ).conflicts(['now', 'wait']),
    )
    .action(lazily(async () => (await import('./actions/send.ts')).send))

  const queueCommand = program
    .command('queue')
    .description('list, edit or withdraw waiting prompts')
  queueCommand
    .command('list', { isDefault: true })
    .description('list the prompts that wait (the default)')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await queue()).listQueue))
  queueCommand
    .command('edit')
    .description("replace a prompt's text; it keeps its place")
    .argument(...TOPIC_ARGUMENT)
    .argument(...PROMPT_ARGUMENT, nonEmpty)
    .argument(...TEXT_ARGUMENT, nonEmpty)
    .action(lazily(async () => (await queue()).editPrompt))
  queueCommand
    .command('withdraw')
    .description('take a prompt back')
    .argument(...TOPIC_ARGUMENT)
    .argument(...PROMPT_ARGUMENT, nonEmpty)
    .action(lazily(async () => (await queue()).withdrawPrompt))

  program
    .command('answer')
    .description("answer an approval, or an agent's question")
    .argument(...TOPIC_ARGUMENT)
    .addArgument(new Argument('[choice]', 'your answer').choices(['allow', 'always', 'deny']))
    .option('--field <name=value>', "fill in a field of the agent's question (repeatable)", collect)
    .option('--approval <id>', 'its id, from `topic show` (default: the oldest open)', nonEmpty)
    .action(lazily(async () => (await import('./actions/steer.ts')).answerApproval))

  program
    .command('cancel')
    .description('cancel the turn under way')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('./actions/steer.ts')).cancelTurn))

  program
    .command('log')
    .description('print the transcript')
    .argument(...TOPIC_ARGUMENT)
    .option('-n, --tail <count>', 'only the last items', wholeNumber)
    .option('-f, --follow', 'go on printing items as they finish')
    .action(lazily(async () => (await import('./actions/log.ts')).log))
}

function declareAgents(program: Command): void {
  program
    .command('agents')
    .description('list the agents, and which are installed')
    .addOption(rootOption())
    .action(lazily(async () => (await import('./agent-list.ts')).agents))
}
