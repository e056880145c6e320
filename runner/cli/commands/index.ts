import type { Command } from 'commander'
import { agentCommands } from './agent.ts'
import { backgroundCommands, watchCommand } from './background.ts'
import { backupCommands } from './backup.ts'
import { completionCommands } from './completion.ts'
import { conversationCommands } from './conversation.ts'
import { deployCommands } from './deploy.ts'
import { deviceCommands } from './devices.ts'
import { searchCommands } from './lifecycle.ts'
import { loginCommands } from './login.ts'
import { mcpCommands } from './mcp.ts'
import { reviewCommands, worktreeCommands } from './review.ts'
import { runCommands } from './run.ts'
import { runnerCommands } from './runners.ts'
import { serviceCommands, upCommand } from './service.ts'
import { settingsCommands } from './settings.ts'
import { agentsCommand, doctorCommand } from './setup.ts'
import { syncCommands } from './sync.ts'
import { testCommand } from './test.ts'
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
