import type { Check } from './check.ts'
import { checkLogins } from './logins.ts'
import { checkAgents, checkHome, checkRoot, checkSettings } from './machine.ts'
import { checkRelay, checkRunner } from './relay.ts'

/** Each check by the name that it prints under. The image's, which run in turn, are in image.ts. */
export const CHECKS: Record<string, Check> = {
  home: checkHome,
  relay: checkRelay,
  runner: checkRunner,
  root: checkRoot,
  settings: checkSettings,
  agents: checkAgents,
  logins: checkLogins,
}
