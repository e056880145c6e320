/** Our own secrets are removed, since an agent's shell commands can print their environment. */
const WITHHELD =
  /^(PHARO_RELAY_|RELAY_SECRET$|CLOUDFLARE_|WRANGLER_|CF_(API_|ACCESS_|ACCOUNT_ID$|EMAIL$))/i

export function inheritedByAgents(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)))
}
