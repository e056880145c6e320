import { geminiApi } from './gemini-api.ts'
import type { Recipe } from './recipe.ts'

export const gemini: Recipe = {
  package: '@google/gemini-cli',
  version: '0.72.0',
  format: geminiApi,
  login: { env: { GEMINI_API_KEY: 'scripted' } },
  env: (modelUrl) => ({
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_MODEL: 'gemini-2.5-pro',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    NO_BROWSER: '1',
    METADATA_SERVER_DETECTION: 'none',
  }),
  files: () => ({
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: {
        defaultApprovalMode: 'auto_edit',
        enableAutoUpdate: false,
        enableAutoUpdateNotification: false,
      },
      tools: { useRipgrep: false },
    }),
  }),
  tools: {
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  },
}
