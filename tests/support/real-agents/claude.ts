import { anthropicApi } from './anthropic-api.ts'
import type { Recipe } from './recipe.ts'

export const claude: Recipe = {
  package: '@agentclientprotocol/claude-agent-acp',
  version: '0.101.0',
  format: anthropicApi,
  login: { env: { ANTHROPIC_API_KEY: 'scripted' } },
  env: (modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    ENABLE_TOOL_SEARCH: 'false',
  }),
  files: () => ({
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'acceptEdits' } }),
  }),
  tools: {
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  },
}
