import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Paint } from '../../cli/terminal/output.ts'
import { oneLine, wrap } from '../../cli/terminal/text.ts'
import { checkAgents } from './agents.ts'
import { type Check, type DoctorOptions, findingsOf, type NamedFinding } from './check.ts'
import { chooseImage } from './choose-image.ts'
import { examineImage } from './image.ts'
import { checkLogins, checkModel } from './logins.ts'
import { checkHome, checkMcpServers, checkRoot, checkSettings } from './machine.ts'
import { checkApp, checkProxy, checkPush, checkRelay, checkRunner } from './relay.ts'
import { checkStorage } from './storage.ts'

const NAME_COLUMNS = 14

/** Each check by the name that it prints under. The image's, which run in turn, are in image.ts. */
const CHECKS: Record<string, Check> = {
  home: checkHome,
  relay: checkRelay,
  proxy: checkProxy,
  app: checkApp,
  runner: checkRunner,
  storage: checkStorage,
  push: checkPush,
  root: checkRoot,
  settings: checkSettings,
  mcp: checkMcpServers,
  agents: checkAgents,
  logins: checkLogins,
  model: checkModel,
}

export async function doctor(
  { home, out: { json } }: Context,
  options: DoctorOptions,
): Promise<void> {
  const out = new LiveOutput(json)
  const failed: string[] = []
  out.status('Checking…')
  for await (const finding of examine(home, out, options)) {
    out.status()
    out.result(finding, describe(finding, out.paint))
    out.status('Checking…')
    if (finding.status === 'failed') failed.push(finding.check)
  }
  out.status()
  if (failed.length === 0) return
  const names = failed.join(', ')
  throw new Problem('failed', `Not in order: ${names}. Each one's line gives the remedy.`)
}

/** Starts the checks together, and yields their findings in a fixed order. */
async function* examine(
  home: Context['home'],
  out: LiveOutput,
  options: DoctorOptions,
): AsyncGenerator<NamedFinding> {
  const started = Object.entries(CHECKS).map(([check, run]) =>
    findingsOf(check, () => run({ home, out }, options)),
  )
  const choosing = chooseImage({ home, out }, options)
  for (const findings of started) yield* await findings
  const chosen = await choosing
  if (typeof chosen === 'string') yield* examineImage({ ...options, pharo: chosen }, out)
  else yield { check: 'image', ...chosen }
}

function describe({ check, status, detail }: NamedFinding, paint: Paint): string {
  const marks = { ok: paint.green('✓'), warning: paint.yellow('!'), failed: paint.red('✗') }
  const lines = wrap(oneLine(detail), (process.stdout.columns || Infinity) - NAME_COLUMNS)
  const name = paint.bold(check.padEnd(NAME_COLUMNS - 2))
  return `${marks[status]} ${name}${lines.join(`\n${' '.repeat(NAME_COLUMNS)}`)}`
}
