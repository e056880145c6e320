import type { Command } from 'commander'
import { lazily } from '../../cli/action.ts'
import { nonEmpty, pharoOption, rootOption } from '../../cli/options.ts'

export function agentCommands(program: Command): void {
  program
    .command('agent')
    .summary('serve the built-in agent to an ACP client')
    .description('serve the built-in Smalltalk agent to any ACP client, over stdio')
    .option('--base-url <url>', 'use this OpenAI-compatible chat-completions server', nonEmpty)
    .option('--model <model>', 'the model that new sessions start with', nonEmpty)
    .option('--name <name>', 'the named agent that new sessions start as', nonEmpty)
    .addOption(pharoOption())
    .addOption(rootOption().env('PHARO_RELAY_ROOT'))
    .action(lazily(async () => (await import('./actions.ts')).agent))
}
