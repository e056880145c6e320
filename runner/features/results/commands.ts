import type { Command } from 'commander'
import { lazily } from '../../cli/action.ts'
import { TOPIC_ARGUMENT } from '../../cli/options.ts'

export function testCommand(program: Command): void {
  program
    .command('test')
    .description("run SUnit tests on a topic's code")
    .argument(...TOPIC_ARGUMENT)
    .argument('[tests...]', "a package, a pattern, a class or 'Class>>test' (default: the topic's)")
    .action(lazily(async () => (await import('./actions.ts')).test))
}
