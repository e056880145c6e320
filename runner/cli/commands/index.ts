import type { Command } from 'commander'
import { backupCommands } from '../../features/backup/commands.ts'
import { agentCommands } from '../../features/built-in-agent/commands.ts'
import { loginCommands } from '../../features/built-in-agent/login-commands.ts'
import { completionCommands } from '../../features/completion/commands.ts'
import { deployCommands } from '../../features/deploy/commands.ts'
import { deviceCommands } from '../../features/devices/commands.ts'
import { runnerCommands } from '../../features/devices/runner-commands.ts'
import { searchCommands } from '../../features/lifecycle/commands.ts'
import { mcpCommands } from '../../features/mcp/commands.ts'
import { runCommands } from '../../features/orchestration/commands.ts'
import { testCommand } from '../../features/results/commands.ts'
import { reviewCommands, worktreeCommands } from '../../features/review/commands.ts'
import { backgroundCommands, watchCommand } from '../../features/service/commands.ts'
import { settingsCommands } from '../../features/settings/commands.ts'
import { syncCommands } from '../../features/sync/commands.ts'
import { conversationCommands } from './conversation.ts'
import { serviceCommands, upCommand } from './service.ts'
import { agentsCommand, doctorCommand } from './setup.ts'
import { topicCommands } from './topic.ts'

/** All commands, under their headings in `--help`. These files declare; `../actions` do the work. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Start here:': [upCommand, doctorCommand, deployCommands, backgroundCommands],
  'Topics:': [topicCommands, conversationCommands, watchCommand, searchCommands, runCommands],
  'Code:': [reviewCommands, worktreeCommands, syncCommands, testCommand],
  'Devices:': [deviceCommands, runnerCommands],
  'Set-up:': [agentsCommand, settingsCommands, loginCommands, backupCommands, completionCommands],
  'Parts:': [serviceCommands, mcpCommands, agentCommands],
}
