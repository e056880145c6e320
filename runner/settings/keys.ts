import {
  agentList,
  command,
  flag,
  integer,
  line,
  namedAgents,
  namedCommands,
  optionKind,
  percent,
  port,
  seconds,
  type ValueType,
} from './value-types.ts'

export type { CodingAgent } from './value-types.ts'

/**
 * Who may set a key. `topic`: any device, for the runner or for one topic. `global`: any device,
 * for the runner. `machine`: only the runner's own user. Every key that names a program to run is
 * `machine`.
 */
export type SettingLevel = 'topic' | 'global' | 'machine'

export interface Setting<T = unknown> extends ValueType<T> {
  readonly fallback: T
  readonly level: SettingLevel
  readonly label: string
  readonly description: string
}

function row<T>(
  type: ValueType<T>,
  fallback: NoInfer<T>,
  level: SettingLevel,
  [label, description]: [string, string],
): Setting<T> {
  return { ...type, fallback, level, label, description }
}

/** The keys of `ab-settings.json`. The dialog and the `settings` command are made from this. */
export const SETTING_KEYS = {
  aiPermissionWaitTimeoutSeconds: row(seconds, 1800, 'topic', [
    'Wait for an approval',
    "How long an agent's request waits for you. 0 answers at once.",
  ]),
  aiPermissionTimeoutOption: row(optionKind, 'reject_once', 'topic', [
    'Unanswered approval',
    "The answer to an agent's request when that time is up.",
  ]),
  exportApprovalWaitTimeoutSeconds: row(seconds, 30, 'topic', [
    'Wait for an export approval',
    "How long an offer to export the image's changes waits for you. 0 answers at once.",
  ]),
  exportApprovalTimeoutOption: row(optionKind, 'reject_once', 'topic', [
    'Unanswered export approval',
    'The answer to an offer to export when that time is up.',
  ]),
  watcherMessageThrottleSeconds: row(seconds, 2, 'topic', [
    'Gather image changes for',
    'Changes in the image within this time make one offer to export.',
  ]),
  initialPromptSkill: row(line, '/st-buddy', 'topic', [
    'Skill for the first message',
    'Put before the first message to an agent. Empty means none.',
  ]),
  useDefaultMcpServers: row(flag, true, 'topic', [
    "Give agents the image's tools",
    'Whether an agent gets the default MCP server when it starts.',
  ]),
  usePluginMcpServers: row(flag, true, 'topic', [
    "Give agents the plugin's tools",
    'Whether it also gets the same tools under the names that smalltalk-dev-plugin calls.',
  ]),
  allowReadingTools: row(flag, true, 'topic', [
    'Allow reading unasked',
    "Whether the image's tools that only read or validate need no approval.",
  ]),
  allowTestTools: row(flag, false, 'topic', [
    'Allow tests unasked',
    'The same, for those that run tests.',
  ]),
  allowEvaluationTools: row(flag, false, 'topic', [
    'Allow evaluating unasked',
    'The same, for those that evaluate and debug.',
  ]),
  allowChangeTools: row(flag, false, 'topic', [
    'Allow code changes unasked',
    'The same, for those that import, export, compile and refactor.',
  ]),
  useCommandOnGoalSet: row(flag, false, 'topic', [
    "Use the agent's goal command",
    "Starts a goal's prompt with the goal command.",
  ]),
  goalSetCommand: row(line, '/goal', 'topic', [
    'Goal command',
    "The agent's own command for working towards a goal.",
  ]),
  goalHavingTopicStallThresholdSeconds: row(seconds, 120, 'topic', [
    'A goal stalls after',
    'How long a topic with a goal may be idle before it is prompted again.',
  ]),
  goalMaxContinuations: row(integer('prompts', 0), 10, 'topic', [
    'Continue a goal at most',
    'The most times that a stalled goal is prompted again.',
  ]),
  goalCheckTimeoutSeconds: row(seconds, 600, 'topic', [
    "Time for a goal's check",
    'How long a check, or the command for an achieved goal, may run.',
  ]),
  agentIdleSeconds: row(seconds, 900, 'topic', [
    'Stop an idle agent after',
    'How long an idle agent keeps running. 0 means no limit.',
  ]),
  notifyOfDebuggers: row(flag, false, 'topic', [
    "Notify of Pharo's debuggers",
    "Whether a debugger that opens in the topic's image sends a notification.",
  ]),
  maxLiveAgents: row(integer('agents', 1), 24, 'global', [
    'Most running at once',
    'How many agent processes the runner keeps.',
  ]),
  imageIdleSeconds: row(seconds, 600, 'global', [
    'Stop an idle image after',
    'How long a managed image runs unused before it is saved and stopped. 0 means no limit.',
  ]),
  maxRunningImages: row(integer('images', 1), 4, 'global', [
    'Most images at once',
    'How many managed images run at once. Others wait.',
  ]),
  ownImageInWorktrees: row(flag, true, 'global', [
    'An image for each worktree',
    'Whether a topic in a worktree gets its own copy of the image, where a VM is known.',
  ]),
  keepAwake: row(flag, true, 'global', [
    'Keep the computer awake',
    "Whether the runner's computer is kept from sleeping during a turn.",
  ]),
  archiveAfterDays: row(integer('days', 0), 7, 'global', [
    'Archive a quiet topic after',
    'How long a topic that has been read stays in the list without a turn. 0 means for ever.',
  ]),
  monitoringIntervalSeconds: row(seconds, 15, 'global', [
    'Look for stalled goals every',
    'How often topics with a goal are looked at.',
  ]),
  orchestrationStepWaitTimeoutSeconds: row(integer('seconds', 1), 900, 'global', [
    "Time for a run's topic",
    'How long a topic of a run may work, unless its file says otherwise.',
  ]),
  orchestrationGroupItemWaitTimeoutSeconds: row(integer('seconds', 1), 900, 'global', [
    'Time for a topic in a parallel group',
    'The same, within an orchestration that is an item of a para.',
  ]),
  lingerOrchestrationTopicsAfterRun: row(flag, false, 'global', [
    "Keep a run's topics listed",
    "Whether a run's topics stay in the list once it has ended.",
  ]),
  maxAttachmentSize: row(integer('bytes', 1), 5_242_880, 'global', [
    'Longest text attachment',
    'Attached text is cut at this size.',
  ]),
  smalltalkModel: row(line, '', 'global', [
    'Built-in agent: model',
    'The model that new sessions start with. Empty means the first on offer.',
  ]),
  smalltalkToolTurns: row(integer('turns', 1), 20, 'global', [
    'Built-in agent: most tool turns',
    'How many replies with evaluations one prompt may lead to.',
  ]),
  smalltalkRequestSeconds: row(integer('seconds', 1), 120, 'global', [
    'Built-in agent: time for a reply',
    'How long one request to the model may take.',
  ]),
  smalltalkEvaluationSeconds: row(integer('seconds', 1), 10, 'global', [
    'Built-in agent: time for an evaluation',
    'How long one evaluation may run in the image.',
  ]),
  smalltalkOutputCharacters: row(integer('characters', 1), 20_000, 'global', [
    'Built-in agent: longest output',
    "An evaluation's output is cut at this length.",
  ]),
  smalltalkCompactPercent: row(percent, 80, 'global', [
    'Built-in agent: compact at',
    "How full the model's context may get. 0 goes by characters instead.",
  ]),
  smalltalkCompactCharacters: row(integer('characters', 0), 60_000, 'global', [
    'Built-in agent: otherwise compact at',
    'The same, for a model of unknown capacity. 0 means never.',
  ]),
  smalltalkBaseUrl: row<string | undefined>(line, undefined, 'machine', [
    'Built-in agent: model server',
    'An OpenAI-compatible server to use instead of OpenAI and Anthropic.',
  ]),
  smalltalkAgents: row(namedAgents, [], 'machine', [
    'Built-in agent: named agents',
    'Variants of it, each with a name and its own instructions.',
  ]),
  codingAgents: row(agentList, [], 'machine', [
    'Your own agents',
    'Agents besides the presets, each with a name and a command.',
  ]),
  goalChecks: row(namedCommands, {}, 'machine', [
    'Goal checks',
    'Commands, by name, that a goal may have as its check.',
  ]),
  goalAchievedCommand: row(command, undefined, 'machine', [
    'Command for an achieved goal',
    'A program and its arguments, run when a goal is achieved.',
  ]),
  openaiClientId: row<string | undefined>(line, undefined, 'machine', [
    'OpenAI client id',
    'The OAuth client id for logging in to an OpenAI account.',
  ]),
  openaiIssuer: row(line, 'https://auth.openai.com', 'machine', [
    'OpenAI login server',
    'The server that logs an OpenAI account in.',
  ]),
  openaiCallbackPort: row(port, 1455, 'machine', [
    'OpenAI callback port',
    'The loopback port that the browser returns to. 0 picks a free one.',
  ]),
}

export type SettingKey = keyof typeof SETTING_KEYS
export type Settings = { [Key in SettingKey]: (typeof SETTING_KEYS)[Key]['fallback'] }

export const KEYS = Object.keys(SETTING_KEYS) as SettingKey[]

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(SETTING_KEYS, key)
}
