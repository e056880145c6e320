import { type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { commaList, nonEmpty, TOPIC_ARGUMENT, topicCommand } from '../../cli/options.ts'

const STEERING = ['pause', 'resume', 'clear']
const SETTING = ['checkPackages', 'checkCommand', 'clean', 'wait']

export const goalCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Topics:', order: 40, declare: declareGoal },
]

function declareGoal(topic: Command): void {
  const alone = (name: string, help: string): Option =>
    new Option(`--${name}`, help).conflicts(
      [...STEERING, ...SETTING].filter((each) => each !== name),
    )

  topic
    .command('goal')
    .description('keep the agent working until a goal is met')
    .argument(...TOPIC_ARGUMENT)
    .argument('[text]', 'what must be true in the end')
    .option(
      '--check-packages <names>',
      'packages whose tests must pass, separated by commas',
      commaList,
    )
    .option(
      '--check-command <name>',
      "one of the runner's `goalChecks`, which must succeed",
      nonEmpty,
    )
    .option('--clean', 'run those tests in a clean copy of the image (default: if a VM is known)')
    .option('--no-clean', "run those tests in the topic's image")
    .option('--wait', 'show the work until the goal ends; exit 1 unless it is achieved')
    .addOption(alone('pause', 'stop prompting the agent again'))
    .addOption(alone('resume', 'take up a goal that is paused or given up'))
    .addOption(alone('clear', 'drop the goal'))
    .hook('preAction', (command) => {
      const steers = STEERING.some((name) => command.getOptionValue(name))
      if (steers !== (command.args[1] === undefined)) {
        command.error("error: give either the goal's text, or one of --pause, --resume and --clear")
      }
      if (command.getOptionValue('clean') && !command.getOptionValue('checkPackages')) {
        command.error('error: --clean needs the tests to run, in --check-packages')
      }
    })
    .action(lazily(async () => (await import('./actions.ts')).goal))

  topicCommand(topic, 'continue', 'go on after an achieved goal, in the same session')
    .summary('go on after an achieved goal')
    .action(lazily(async () => (await import('./actions.ts')).continueAfterGoal))
}
