import { Argument, type Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { CANDIDATES_COMMAND, SCRIPTS } from './scripts.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

const SET_UP = `
Add the line for your shell to its start-up file:
  bash        eval "$(pharo-relay completion bash)"
  zsh         eval "$(pharo-relay completion zsh)"
  fish        pharo-relay completion fish | source
  powershell  pharo-relay completion powershell | Out-String | Invoke-Expression`

export const completionCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 50, declare: declareCompletion },
]

function declareCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script that makes Tab complete')
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
    .addHelpText('after', SET_UP)
    .action(lazily(async () => (await actions()).printScript))

  program
    .command(CANDIDATES_COMMAND, { hidden: true })
    .argument('[words...]', 'those before the word at the cursor')
    .option('--word <text>', 'the word at the cursor', '')
    .option('--line <text>', "in place of the words: bash's line up to the cursor")
    .action(lazily(async () => (await actions()).printCandidates))
}
