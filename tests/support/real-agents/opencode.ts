import { chatCompletionsApi } from './chat-completions-api.ts'
import type { Recipe } from './recipe.ts'

export const opencode: Recipe = {
  package: 'opencode-ai',
  version: '1.19.5',
  postinstall: 'postinstall.mjs',
  format: chatCompletionsApi,
  login: { env: { SCRIPTED_OPENCODE_KEY: 'scripted' } },
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    npm_config_offline: 'true',
  }),
  files: (modelUrl) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      share: 'disabled',
      model: 'scripted/m1',
      // Without this it falls back on a free hosted model.
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${modelUrl}/v1`, apiKey: '{env:SCRIPTED_OPENCODE_KEY}' },
          models: { m1: { modalities: { input: ['text', 'image'], output: ['text'] } } },
        },
      },
    }),
  }),
  tools: {
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    mcp: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
  },
}
