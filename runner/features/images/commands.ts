import { type Command, Option } from 'commander'
import { type CommandGroup, type Context, lazily } from '../../cli/action.ts'
import { nonEmpty, pharoUrl, topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

const NAME_ARGUMENT = ['<image>', 'as `image list` shows it'] as const
const RUNNER_OPTION = ['--runner <runner>', "another machine's runner, by name or id"] as const

const CONTROLS = [
  ['start', 'start a managed image'],
  ['stop', 'save a managed image, and stop it'],
  ['restart', 'stop a managed image, and start it again'],
  ['save', 'save an image to its file'],
] as const

export const imageCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 15, declare: declareImage },
  { parent: 'topic', heading: 'Changing one:', order: 45, declare: declareTopicImage },
]

function declareImage(program: Command): void {
  const image = program.command('image').description("list, add, start and stop a runner's images")
  image
    .command('list', { isDefault: true })
    .description('list the images, each with its state (the default)')
    .option(...RUNNER_OPTION, nonEmpty)
    .action(lazily(async () => (await actions()).list))
  image
    .command('add')
    .description("remember an image for this home's runner")
    .argument('<name>', 'what topics and devices will call it')
    .addOption(
      new Option('--url <url>', 'the server of an image that you start yourself')
        .argParser(pharoUrl)
        .conflicts('path'),
    )
    .option('--path <file>', 'an image file, which the runner starts and stops', nonEmpty)
    .option('--vm <file>', 'the VM that runs it, and copies of it', nonEmpty)
    .action(lazily(async () => (await actions()).add))
  image
    .command('remove')
    .description('forget an image, and leave its files')
    .argument(...NAME_ARGUMENT)
    .action(lazily(async () => (await actions()).remove))
  for (const [action, description] of CONTROLS) {
    const run = async (
      context: Context,
      name: string,
      options: { runner?: string },
    ): Promise<void> => (await actions()).control(context, name, action, options)
    image
      .command(action)
      .description(description)
      .argument(...NAME_ARGUMENT)
      .option(...RUNNER_OPTION, nonEmpty)
      .action(lazily(async () => run))
  }
}

function declareTopicImage(topic: Command): void {
  topicCommand(topic, 'image', "move a topic to another of its runner's images")
    .argument(...NAME_ARGUMENT)
    .action(lazily(async () => (await actions()).moveTopic))
  topicCommand(topic, 'desktop', "start a topic's image again with a window").action(
    lazily(async () => (await actions()).openOnDesktop),
  )
}
