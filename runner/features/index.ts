import type { CommandGroup } from '../cli/action.ts'
import type { Feature } from '../core/feature.ts'
import { adoptCommands } from './adopt/commands.ts'
import { backupCommands } from './backup/commands.ts'
import { builtInAgentCommands } from './built-in-agent/commands.ts'
import { completionCommands } from './completion/commands.ts'
import { debuggerCommands } from './debugger/commands.ts'
import { deployCommands } from './deploy/commands.ts'
import { deviceCommands } from './devices/commands.ts'
import { doctorCommands } from './doctor/commands.ts'
import { exportCommands } from './export/commands.ts'
import { fileCommands } from './files/commands.ts'
import { forkCommands } from './fork/commands.ts'
import { gitCommands } from './git/commands.ts'
import { goalCommands } from './goals/commands.ts'
import { handoverCommands } from './handover/commands.ts'
import { imageCommands } from './images/commands.ts'
import { inboxCommands } from './inbox/commands.ts'
import { lifecycleCommands } from './lifecycle/commands.ts'
import { mcpCommands } from './mcp/commands.ts'
import { mergeCommands } from './merge/commands.ts'
import { notificationCommands } from './notifications/commands.ts'
import { orchestrationCommands } from './orchestration/commands.ts'
import { projectCommands } from './projects/commands.ts'
import { resultsCommands } from './results/commands.ts'
import { reviewCommands } from './review/commands.ts'
import { searchCommands } from './search/commands.ts'
import { serviceCommands } from './service/commands.ts'
import { sessionCommands } from './session/commands.ts'
import { settingsCommands } from './settings/commands.ts'
import { setupCommands } from './setup/commands.ts'
import { storageCommands } from './storage/commands.ts'
import { syncCommands } from './sync/commands.ts'
import { undoCommands } from './undo/commands.ts'
import { worktreeCommands } from './worktrees/commands.ts'

interface Entry {
  readonly commands?: readonly CommandGroup[]
  /** Loads the runner's side, so that other commands start without it. */
  load?(): Promise<Feature>
}

/** Every feature of the runner and the command line. Hooks run in this order, subject to `after`. */
export const FEATURES: readonly Entry[] = [
  { load: async () => (await import('./awake/index.ts')).awake },
  { load: async () => (await import('./logging/index.ts')).logging },
  { commands: handoverCommands, load: async () => (await import('./handover/index.ts')).handover },
  { commands: settingsCommands, load: async () => (await import('./settings/index.ts')).settings },
  { commands: imageCommands, load: async () => (await import('./images/index.ts')).images },
  { commands: sessionCommands, load: async () => (await import('./session/index.ts')).session },
  { load: async () => (await import('./inspector/index.ts')).inspector },
  { load: async () => (await import('./template/index.ts')).template },
  {
    commands: worktreeCommands,
    load: async () => (await import('./worktrees/index.ts')).worktrees,
  },
  { commands: projectCommands, load: async () => (await import('./projects/index.ts')).projects },
  { commands: reviewCommands, load: async () => (await import('./review/index.ts')).review },
  { commands: fileCommands, load: async () => (await import('./files/index.ts')).files },
  { load: async () => (await import('./mentions/index.ts')).mentions },
  { load: async () => (await import('./attachments/index.ts')).attachments },
  { load: async () => (await import('./browse/index.ts')).browse },
  { commands: resultsCommands, load: async () => (await import('./results/index.ts')).results },
  { commands: debuggerCommands, load: async () => (await import('./debugger/index.ts')).debugging },
  { load: async () => (await import('./screenshots/index.ts')).screenshots },
  { commands: goalCommands, load: async () => (await import('./goals/index.ts')).goals },
  { commands: undoCommands, load: async () => (await import('./undo/index.ts')).undo },
  { commands: syncCommands, load: async () => (await import('./sync/index.ts')).sync },
  { load: async () => (await import('./analysis/index.ts')).analysis },
  { commands: mcpCommands, load: async () => (await import('./mcp/index.ts')).mcp },
  {
    commands: lifecycleCommands,
    load: async () => (await import('./lifecycle/index.ts')).lifecycle,
  },
  { load: async () => (await import('./refactor/index.ts')).refactor },
  { commands: forkCommands, load: async () => (await import('./fork/index.ts')).fork },
  {
    commands: searchCommands,
    load: async () => (await import('./search/index.ts')).transcriptSearch,
  },
  {
    commands: orchestrationCommands,
    load: async () => (await import('./orchestration/index.ts')).orchestrator,
  },
  { load: async () => (await import('./first-message/index.ts')).firstMessage },
  { load: async () => (await import('./breakpoints/index.ts')).breakpoints },
  { load: async () => (await import('./start/index.ts')).start },
  { load: async () => (await import('./schedule/index.ts')).schedule },
  { load: async () => (await import('./desktop/index.ts')).desktop },
  { commands: gitCommands, load: async () => (await import('./git/index.ts')).git },
  { commands: inboxCommands, load: async () => (await import('./inbox/index.ts')).inbox },
  { commands: mergeCommands, load: async () => (await import('./merge/index.ts')).merge },
  { load: async () => (await import('./iceberg/index.ts')).iceberg },
  { load: async () => (await import('./image-client/index.ts')).imageClient },
  { commands: adoptCommands, load: async () => (await import('./adopt/index.ts')).adopt },
  { commands: storageCommands, load: async () => (await import('./storage/index.ts')).storage },
  { commands: backupCommands },
  { commands: builtInAgentCommands },
  { commands: completionCommands },
  { commands: deployCommands },
  { commands: deviceCommands },
  { commands: doctorCommands },
  { commands: exportCommands },
  { commands: notificationCommands },
  { commands: serviceCommands },
  { commands: setupCommands },
]

export async function loadFeatures(): Promise<Feature[]> {
  const features: Feature[] = []
  for (const entry of FEATURES) if (entry.load) features.push(await entry.load())
  return features
}
