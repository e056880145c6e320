import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { text } from 'node:stream/consumers'
import { stripVTControlCharacters } from 'node:util'
import { parseJson } from '../../../shared/support/text.ts'
import { unmetRequirement } from '../../hosting/requirements.ts'
import { guard } from '../../system/processes/watchdog.ts'

export interface WranglerRun {
  readonly cwd: string
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Returns what wrangler prints. Otherwise the user sees it, and can answer its questions. */
  readonly quiet?: boolean
}

export interface WranglerResult {
  readonly ok: boolean
  readonly stdout: string
  readonly stderr: string
}

const DEFAULTS = { WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true' }
/**
 * Set for the user's other projects, these would rename the Worker or hide output that we
 * parse.
 */
const IGNORED = {
  CLOUDFLARE_ENV: undefined,
  WRANGLER_CI_OVERRIDE_NAME: undefined,
  WRANGLER_LOG: undefined,
}

/** Runs this package's own wrangler, which shares its login with any other. */
export async function wrangler(
  args: readonly string[],
  { cwd, env, quiet }: WranglerRun,
): Promise<WranglerResult> {
  // Avoid wrangler's bin script, which exits with 0 when the real process is killed.
  const program = createRequire(import.meta.url).resolve('wrangler')
  const child = spawn(process.execPath, ['--no-warnings', program, ...args], {
    cwd,
    env: { ...DEFAULTS, ...process.env, ...IGNORED, ...env },
    // Standard output belongs to --json.
    stdio: quiet ? ['ignore', 'pipe', 'pipe'] : ['inherit', process.stderr, process.stderr],
  })
  if (child.pid) child.once('exit', guard({ pid: child.pid }))
  const [stdout, stderr] = await Promise.all([
    child.stdout ? text(child.stdout) : '',
    child.stderr ? text(child.stderr) : '',
    once(child, 'close'),
  ])
  return { ok: child.exitCode === 0, stdout, stderr }
}

/** What a quiet run with --json printed. Notices, such as the one about a proxy, may come first. */
export function printedJson({ stdout }: WranglerResult): unknown {
  return parseJson(stdout.slice(stdout.indexOf('{')))
}

/** The remedy for a quiet run that failed, with wrangler's own words. */
export function failureAdvice({ stderr }: WranglerResult): string {
  // Wrangler does not load on a system for which workerd has no build.
  const unmet = stderr.includes('Unsupported platform') && unmetRequirement()
  if (unmet) return unmet
  const said = stripVTControlCharacters(stderr).trim()
  return `Check the network, and CLOUDFLARE_API_TOKEN if you set it. Wrangler said:\n${said}`
}
