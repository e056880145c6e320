import { builtProgram } from '../system/built-program.ts'
import { SMALLTALK } from './built-in.ts'

/** A method of ACP's `authenticate` that needs nobody at the runner's machine. */
export interface AuthChoice {
  readonly id: string
  /** The environment variable that the method needs. */
  readonly key?: string
  /** The field of `_meta` in which the agent wants that variable's value. */
  readonly keyField?: string
}

/** How to run an agent, and what to tell a user who cannot. */
export interface AgentSpec {
  readonly name: string
  readonly label: string
  /** The name that pharo-agentic-browser gives it, where that is not the label. */
  readonly alias?: string
  readonly command: readonly string[]
  readonly env?: Readonly<Record<string, string>>
  /** The mode to start in. A preset names the one that asks before acting. */
  readonly mode?: string
  /** Present where the agent is known or likely to edit without asking. */
  readonly editsUnasked?: 'always' | 'perhaps'
  /** The methods to choose from, in order, or `sole` for the agent's own if it offers only one. */
  readonly auth?: readonly AuthChoice[] | 'sole'
  /** Commands that continue a session in a terminal, given its id. The first installed is used. */
  readonly terminals?: readonly (readonly string[])[]
  /** True if it stores nothing of a session that never gets a prompt. */
  readonly savesAtFirstPrompt?: boolean
  /**
   * True if only the session's directory matters to it, and not that of its process. Gemini CLI's
   * sandbox, for one, opens the latter to the agent.
   */
  readonly startsAnywhere?: boolean
  /** A command that installs it. */
  readonly install?: string
  /** How to get it, where no command does. */
  readonly download?: string
  readonly login?: string
  /** True if the agent's own error says how to log in. */
  readonly explainsLogin?: boolean
}

/** OpenCode and its fork have no mode that asks first, so permission rules make them ask. */
const ASK_FOR_EVERYTHING = JSON.stringify({ '*': 'ask' })

const ANTIGRAVITY_SERVER = `agy_acp_server.${process.platform === 'win32' ? 'exe' : 'par'}`

/** The commands are those of the ACP registry, github.com/agentclientprotocol/registry. */
export const PRESETS: readonly AgentSpec[] = [
  {
    name: 'claude',
    label: 'Claude Code',
    alias: 'claude-agent-acp',
    command: ['claude-agent-acp'],
    terminals: [
      ['claude', '--resume'],
      ['claude-agent-acp', '--cli', '--resume'],
    ],
    mode: 'default',
    savesAtFirstPrompt: true,
    startsAnywhere: true,
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'run `claude` and log in, or set ANTHROPIC_API_KEY',
  },
  {
    name: 'codex',
    label: 'Codex',
    alias: 'codex-acp',
    command: ['codex-acp'],
    terminals: [['codex', 'resume']],
    mode: 'read-only',
    savesAtFirstPrompt: true,
    startsAnywhere: true,
    install: 'npm install -g @agentclientprotocol/codex-acp',
    login: 'run `codex login`',
  },
  {
    name: 'gemini',
    label: 'Gemini CLI',
    command: ['gemini', '--acp'],
    terminals: [['gemini', '--resume']],
    mode: 'default',
    install: 'npm install -g @google/gemini-cli',
    login: 'run `gemini` and log in, or set GEMINI_API_KEY',
  },
  {
    name: 'opencode',
    label: 'OpenCode',
    command: ['opencode', 'acp'],
    terminals: [['opencode', '--session']],
    env: { OPENCODE_PERMISSION: ASK_FOR_EVERYTHING },
    startsAnywhere: true,
    install: 'npm install -g opencode-ai',
    login: 'run `opencode auth login`',
  },
  {
    name: 'qwen',
    label: 'Qwen Code',
    command: ['qwen', '--acp'],
    terminals: [['qwen', '--resume']],
    mode: 'default',
    savesAtFirstPrompt: true,
    install: 'npm install -g @qwen-code/qwen-code',
    login: 'run `qwen` and log in, or set OPENAI_API_KEY',
  },
  {
    name: 'copilot',
    label: 'Copilot CLI',
    command: ['copilot', '--acp'],
    install: 'npm install -g @github/copilot',
  },
  {
    name: 'cursor',
    label: 'Cursor CLI',
    command: ['cursor-agent', 'acp'],
    editsUnasked: 'perhaps',
    auth: [{ id: 'cursor_login' }],
    login: 'run `cursor-agent login`',
  },
  {
    name: 'kilo',
    label: 'Kilo Code',
    command: ['kilo', 'acp'],
    env: { KILO_PERMISSION: ASK_FOR_EVERYTHING },
    install: 'npm install -g @kilocode/cli',
  },
  { name: 'kiro', label: 'Kiro CLI', command: ['kiro-cli', 'acp'], login: 'run `kiro-cli login`' },
  {
    name: 'devin',
    label: 'Devin CLI',
    command: ['devin', 'acp'],
    editsUnasked: 'always',
    auth: [{ id: 'devin-browser', key: 'WINDSURF_API_KEY', keyField: 'api_key' }],
    login: 'run `devin auth login`, or set WINDSURF_API_KEY',
  },
  {
    name: 'grok',
    label: 'Grok Build',
    command: ['grok', 'agent', 'stdio'],
    auth: [{ id: 'xai.api_key', key: 'XAI_API_KEY' }, { id: 'cached_token' }],
    install: 'npm install -g @xai-official/grok',
    login: 'run `grok` and log in, or set XAI_API_KEY',
  },
  {
    name: 'antigravity',
    label: 'Antigravity CLI',
    command: [ANTIGRAVITY_SERVER, ...(process.platform === 'linux' ? ['--uid='] : [])],
    mode: 'default',
    auth: [{ id: 'gemini-api-key', key: 'GEMINI_API_KEY' }],
    download:
      '`agy` does not speak ACP. Unpack `antigravity-acp` from the ACP registry into a folder on PATH.',
    login: 'set GEMINI_API_KEY',
  },
  { name: 'tour', label: 'Tour (scripted)', command: [process.execPath, builtProgram('tour')] },
  // Always installed, but it needs a model, so the tour stays the default for a newcomer.
  SMALLTALK,
]
