import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, rootOption } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

const KEY_ARGUMENT = ['<key>', 'as `settings list` shows it'] as const

export const settingsCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 20, declare: declareSettings },
]

function declareSettings(program: Command): void {
  const settings = program.command('settings').description('show and change settings')
  const command = (name: string, description: string): Command =>
    settings
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .option('--topic <topic>', "one topic's settings, not the global ones", nonEmpty)
      .option('--runner <runner>', "another machine's runner, by name or id", nonEmpty)
      .addOption(rootOption().conflicts(['topic', 'runner']))

  command('list', 'list every setting with its value').action(
    lazily(async () => (await actions()).showSettings),
  )
  command('get', "print one setting's value")
    .argument(...KEY_ARGUMENT)
    .action(lazily(async () => (await actions()).get))
  command('set', 'change a setting')
    .argument(...KEY_ARGUMENT)
    .argument('<value>', 'JSON for a list or an object')
    .action(lazily(async () => (await actions()).set))
  command('unset', 'go back to the global value, or the default')
    .argument(...KEY_ARGUMENT)
    .action(lazily(async () => (await actions()).unset))
}
