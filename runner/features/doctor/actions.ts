import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import type { Paint } from '../../cli/terminal/output.ts'
import { oneLine, wrap } from '../../cli/terminal/text.ts'
import { type DoctorOptions, findingsOf, type NamedFinding } from './check.ts'
import { CHECKS } from './checks.ts'
import { examineImage } from './image.ts'

const NAME_COLUMNS = 14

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

/** In a fixed order, and each as soon as it is known. */
async function* examine(
  home: Context['home'],
  out: LiveOutput,
  options: DoctorOptions,
): AsyncGenerator<NamedFinding> {
  const started = Object.entries(CHECKS).map(([check, run]) =>
    findingsOf(check, () => run({ home, out }, options)),
  )
  for (const findings of started) yield* await findings
  yield* examineImage(options, out)
}

function describe({ check, status, detail }: NamedFinding, paint: Paint): string {
  const marks = { ok: paint.green('✓'), warning: paint.yellow('!'), failed: paint.red('✗') }
  const lines = wrap(oneLine(detail), (process.stdout.columns || Infinity) - NAME_COLUMNS)
  const name = paint.bold(check.padEnd(NAME_COLUMNS - 2))
  return `${marks[status]} ${name}${lines.join(`\n${' '.repeat(NAME_COLUMNS)}`)}`
}
