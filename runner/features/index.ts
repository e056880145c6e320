import type { CommandGroup } from '../cli/action.ts'
import { backupCommands } from './backup/commands.ts'
import { builtInAgentCommands } from './built-in-agent/commands.ts'
import { completionCommands } from './completion/commands.ts'
import { deployCommands } from './deploy/commands.ts'
import { deviceCommands } from './devices/commands.ts'
import { doctorCommands } from './doctor/commands.ts'
import { exportCommands } from './export/commands.ts'
import { forkCommands } from './fork/commands.ts'
import { goalCommands } from './goals/commands.ts'
import { lifecycleCommands } from './lifecycle/commands.ts'
import { mcpCommands } from './mcp/commands.ts'
import { notificationCommands } from './notifications/commands.ts'
import { orchestrationCommands } from './orchestration/commands.ts'
import { resultsCommands } from './results/commands.ts'
import { reviewCommands } from './review/commands.ts'
import { searchCommands } from './search/commands.ts'
import { serviceCommands } from './service/commands.ts'
import { sessionCommands } from './session/commands.ts'
import { settingsCommands } from './settings/commands.ts'
import { syncCommands } from './sync/commands.ts'
import { undoCommands } from './undo/commands.ts'
import { worktreeCommands } from './worktrees/commands.ts'

/** Every feature of the runner and the command line. */
export const FEATURES: readonly { readonly commands?: readonly CommandGroup[] }[] = [
  { commands: backupCommands },
  { commands: builtInAgentCommands },
  { commands: completionCommands },
  { commands: deployCommands },
  { commands: deviceCommands },
  { commands: doctorCommands },
  { commands: exportCommands },
  { commands: forkCommands },
  { commands: goalCommands },
  { commands: lifecycleCommands },
  { commands: mcpCommands },
  { commands: notificationCommands },
  { commands: orchestrationCommands },
  { commands: resultsCommands },
  { commands: reviewCommands },
  { commands: searchCommands },
  { commands: serviceCommands },
  { commands: sessionCommands },
  { commands: settingsCommands },
  { commands: syncCommands },
  { commands: undoCommands },
  { commands: worktreeCommands },
]
