import { type Command, InvalidArgumentError, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'

const RUN_ARGUMENT = ['<run>', 'its name, its id, or the start of its id'] as const

export const orchestrationCommands: CommandGroup[] = [
  { heading: 'Topics:', order: 50, declare: declareRun },
]

function declareRun(program: Command): void {
  const run = program
    .command('run')
    .summary('run agents in sequence and in parallel')
    .description('run an orchestration: agents in sequence and in parallel')
    .usage('[options] <file> | --resume <run> | <command>')
    .argument('[file]', 'YAML or JSON')
    .option('--check', 'look for mistakes and print the plan, but start nothing')
    .option(
      '--runner <runner>',
      'where it runs (default: this home, else the one online)',
      nonEmpty,
    )
    .addOption(
      new Option('--resume <run>', 'run what has not finished, in place of a file')
        .argParser(nonEmpty)
        .conflicts(['check', 'runner']),
    )
    .option('--timeout <seconds>', 'with --resume: the new limit for each topic', seconds)
    .hook('preAction', (command, chosen) => checkUsage(command, chosen))
    .action(lazily(async () => (await import('./cli/run-action.ts')).runOrchestration))

  const actions = (): Promise<typeof import('./cli/actions.ts')> => import('./cli/actions.ts')
  run
    .command('list')
    .description('list the runs, the newest first')
    .action(lazily(async () => (await actions()).showRuns))
  run
    .command('show')
    .description("show a run's tree, its topics and its result")
    .argument(...RUN_ARGUMENT)
    .option('-f, --follow', 'follow it to its end, as `run` does')
    .action(lazily(async () => (await actions()).showRun))
  run
    .command('cancel')
    .description('stop a run; what has finished is kept')
    .argument(...RUN_ARGUMENT)
    .action(lazily(async () => (await actions()).stopRun))
  run
    .command('delete')
    .summary('stop a run, and delete it')
    .description('stop a run, and delete it with the topics that have left the list')
    .argument(...RUN_ARGUMENT)
    .option('-y, --yes', 'do not ask on a terminal')
    .action(lazily(async () => (await actions()).removeRun))
}

function checkUsage(run: Command, chosen: Command): void {
  const flags = run.opts<{ resume?: string; timeout?: number }>()
  const refuse = (cause: string): never => run.error(`error: ${cause}`)
  if (chosen !== run) {
    const [flag] = Object.keys(flags)
    if (flag) refuse(`--${flag} does not go with \`run ${chosen.name()}\`.`)
    return
  }
  const hasFile = Boolean(run.args[0])
  if (hasFile && flags.resume) refuse('--resume takes no file: a run keeps its own plan.')
  if (!hasFile && !flags.resume) refuse('name a file to run, or a run to --resume.')
  if (flags.timeout && !flags.resume) {
    refuse('--timeout goes with --resume. In a file, set timeoutSeconds.')
  }
}

function seconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text)
  throw new InvalidArgumentError('Give a number of seconds, such as 1800.')
}
