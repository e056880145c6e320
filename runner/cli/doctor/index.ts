import type { Check } from './check.ts'
import { checkAgents, checkHome, checkImage, checkRoot, checkSettings } from './machine.ts'
import { checkRelay, checkRunner } from './relay.ts'

/** Every check, by the name that it prints under. */
export const CHECKS: Record<string, Check> = {
  home: checkHome,
  relay: checkRelay,
  runner: checkRunner,
  root: checkRoot,
  settings: checkSettings,
  agents: checkAgents,
  image: checkImage,
}
