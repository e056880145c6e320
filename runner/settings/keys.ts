import * as z from 'zod/mini'
import { amountOf, Flag, Name, oneOf, orDefault, Word } from '../files/values.ts'

const COMMAND_RULE = 'must list a program and its arguments, like ["gemini", "--acp"]'

const CodingAgent = z.object(
  {
    name: Name,
    command: z.array(Word, COMMAND_RULE).check(z.minLength(1, COMMAND_RULE)),
    env: z.optional(z.record(z.string(), Word, 'must be an object of names and values')),
    /** The id of the agent's own mode to start in. */
    mode: z.optional(Name),
  },
  'must be an object with a "name" and a "command"',
)
export type CodingAgent = z.infer<typeof CodingAgent>

const OptionKind = oneOf(['allow_once', 'allow_always', 'reject_once', 'reject_always'])

/** The keys of `ab-settings.json`, each with its default. Other keys are skipped. */
export const SETTING_KEYS = {
  codingAgents: orDefault(z.array(CodingAgent, 'must be a list of agents'), []),
  useDefaultMcpServers: orDefault(Flag, true),
  aiPermissionWaitTimeoutSeconds: orDefault(amountOf('seconds'), 1800),
  aiPermissionTimeoutOption: orDefault(OptionKind, 'reject_once'),
  exportApprovalWaitTimeoutSeconds: orDefault(amountOf('seconds'), 30),
  exportApprovalTimeoutOption: orDefault(OptionKind, 'reject_once'),
  watcherMessageThrottleSeconds: orDefault(amountOf('seconds'), 2),
}
