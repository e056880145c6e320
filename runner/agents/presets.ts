import { builtProgram } from '../system/built-program.ts'
import { SMALLTALK } from './built-in.ts'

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
  readonly install?: string
  readonly login?: string
  /** Its own refusal says how to log in. */
  readonly explainsLogin?: boolean
}

/** OpenCode and its fork have no mode that asks, only rules. */
const ASK_FOR_EVERYTHING = JSON.stringify({ '*': 'ask' })

export const PRESETS: readonly AgentSpec[] = [
  {
    name: 'claude',
    label: 'Claude Code',
    alias: 'claude-agent-acp',
    command: ['claude-agent-acp'],
    mode: 'default',
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'run `claude` and log in, or set ANTHROPIC_API_KEY',
  },
  {
    name: 'codex',
    label: 'Codex',
    alias: 'codex-acp',
    command: ['codex-acp'],
    mode: 'read-only',
    install: 'npm install -g @agentclientprotocol/codex-acp',
    login: 'run `codex login`',
  },
  {
    name: 'gemini',
    label: 'Gemini CLI',
    command: ['gemini', '--acp'],
    mode: 'default',
    install: 'npm install -g @google/gemini-cli',
    login: 'run `gemini` and log in, or set GEMINI_API_KEY',
  },
  {
    name: 'opencode',
    label: 'OpenCode',
    command: ['opencode', 'acp'],
    env: { OPENCODE_PERMISSION: ASK_FOR_EVERYTHING },
    install: 'npm install -g opencode-ai',
    login: 'run `opencode auth login`',
  },
  {
    name: 'qwen',
    label: 'Qwen Code',
    command: ['qwen', '--acp'],
    mode: 'default',
    install: 'npm install -g @qwen-code/qwen-code',
    login: 'run `qwen` and log in, or set OPENAI_API_KEY',
  },
  {
    name: 'copilot',
    label: 'Copilot CLI',
    command: ['copilot', '--acp', '--stdio'],
    install: 'npm install -g @github/copilot',
  },
  { name: 'cursor', label: 'Cursor CLI', command: ['cursor-agent', 'acp'] },
  {
    name: 'kilo',
    label: 'Kilo Code',
    command: ['kilo', 'acp'],
    env: { KILO_PERMISSION: ASK_FOR_EVERYTHING },
    install: 'npm install -g @kilocode/cli',
  },
  { name: 'kiro', label: 'Kiro CLI', command: ['kiro-cli', 'acp'] },
  { name: 'devin', label: 'Devin CLI', command: ['devin', 'acp'] },
  { name: 'grok', label: 'Grok Build', command: ['grok', 'agent', 'stdio'] },
  { name: 'antigravity', label: 'Antigravity CLI', command: ['agy', 'acp'] },
  { name: 'tour', label: 'Tour (scripted)', command: [process.execPath, builtProgram('tour')] },
  // Always installed, but of no use without a model: a newcomer's default stays the tour.
  SMALLTALK,
]
