import { checkAgents } from './agents.ts'
import type { Check } from './check.ts'
import { checkLogins, checkModel } from './logins.ts'
import { checkHome, checkMcpServers, checkRoot, checkSettings } from './machine.ts'
import { checkPush } from './push.ts'
import { checkApp, checkRelay, checkRunner } from './relay.ts'

/** Each check by the name that it prints under. The image's, which run in turn, are in image.ts. */
export const CHECKS: Record<string, Check> = {
  home: checkHome,
  relay: checkRelay,
  app: checkApp,
  runner: checkRunner,
  push: checkPush,
  root: checkRoot,
  settings: checkSettings,
  mcp: checkMcpServers,
  agents: checkAgents,
  logins: checkLogins,
  model: checkModel,
}
