import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const handoverCommands: CommandGroup[] = [
  { heading: 'Topics:', order: 90, declare: declareSessions },
  { parent: 'topic', heading: 'Topics:', order: 25, declare: declareImport },
  { parent: 'topic', heading: 'Its agent:', order: 90, declare: declareHandover },
]

function declareSessions(program: Command): void {
  withPlace(program.command('sessions'))
    .description("list an agent's own sessions in a folder")
    .action(lazily(async () => (await actions()).printSessions))
}

function declareImport(topic: Command): void {
  withPlace(topic.command('import'))
    .description("take over one of an agent's own sessions")
    .argument('<session>', 'its id, or the start of it, from `pharo-relay sessions`', nonEmpty)
    .option('--title <title>', "what to call the topic (default: the session's title)", nonEmpty)
    .action(lazily(async () => (await actions()).importTopic))
}

function declareHandover(topic: Command): void {
  topicCommand(topic, 'handover', "go on in the agent's own terminal program")
    .option('--back', 'take the session back from a program that you started yourself')
    .action(lazily(async () => (await actions()).handOver))
}

function withPlace(command: Command): Command {
  return command
    .requiredOption('--agent <agent>', 'one of `pharo-relay agents`', nonEmpty)
    .option('--dir <dir>', 'where the agent was run', nonEmpty, '.')
    .option('--runner <runner>', "one of `pharo-relay runners` (default: this home's)", nonEmpty)
}
