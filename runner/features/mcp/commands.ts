import { type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { withPlaceOptions } from '../../cli/options.ts'
import { BRIDGE_COMMAND, SERVER_NAMES } from './names.ts'

export const mcpCommands: CommandGroup[] = [{ heading: 'Parts:', order: 20, declare: declareMcp }]

function declareMcp(program: Command): void {
  withPlaceOptions(program.command('mcp'))
    .summary("serve the image's tools to an MCP client")
    .description("serve the image's tools to any MCP client, over stdio")
    .addOption(
      new Option('--server <name>', 'only these tools (default: all)').choices(SERVER_NAMES),
    )
    .action(lazily(async () => (await import('./actions.ts')).runMcpServer))

  program
    .command(BRIDGE_COMMAND, { hidden: true })
    .action(lazily(async () => (await import('./bridge.ts')).bridgeToRunner))
}
