import { chatCompletionsApi } from './chat-completions-api.ts'
import type { Recipe } from './recipe.ts'

export const qwen: Recipe = {
  package: '@qwen-code/qwen-code',
  version: '0.24.4',
  format: chatCompletionsApi,
  login: { env: { OPENAI_API_KEY: 'scripted' } },
  env: (modelUrl) => ({
    OPENAI_BASE_URL: `${modelUrl}/v1`,
    OPENAI_MODEL: 'm1',
    QWEN_CODE_DISABLE_PRECONNECT: '1',
    NO_BROWSER: '1',
  }),
  files: () => ({
    '.qwen/settings.json': JSON.stringify({
      tools: { approvalMode: 'auto-edit', toolSearch: { enabled: false } },
      model: { generationConfig: { modalities: { image: true } } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, preventSystemSleep: false },
      ui: { enableFollowupSuggestions: false },
      memory: {
        enableManagedAutoMemory: false,
        enableManagedAutoDream: false,
        enableAutoSkill: false,
      },
    }),
  }),
  tools: {
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command, is_background: false } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  },
}
