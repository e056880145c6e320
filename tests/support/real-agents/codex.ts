import type { Recipe } from './recipe.ts'
import { responsesApi } from './responses-api.ts'

const config = (modelUrl: string) => `
model = "m1"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, api_key_model_discovery = false }

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
requires_openai_auth = true
`

function patchAdding(path: string, text: string) {
  const lines = text.replace(/\n$/, '').replace(/^/gm, '+')
  return `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`
}

export const codex: Recipe = {
  package: '@agentclientprotocol/codex-acp',
  version: '2.13.0',
  format: responsesApi,
  login: { files: { '.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: 'scripted' }) } },
  env: () => ({ NO_BROWSER: '1' }),
  files: (modelUrl) => ({ '.codex/config.toml': config(modelUrl) }),
  tools: {
    // Codex takes this command for an edit, and runs no shell.
    write: (path, text) => ({
      name: 'exec_command',
      input: { cmd: `apply_patch <<'EOF'\n${patchAdding(path, text)}\nEOF` },
    }),
    // A command that does not ask to leave the read-only sandbox runs inside it, unasked.
    shell: (cmd) => ({
      name: 'exec_command',
      input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes.' },
    }),
    mcp: (server, name, input) => ({ namespace: `mcp__${server}`, name, input }),
  },
}
