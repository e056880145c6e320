import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../action.ts'
import { findingOf } from '../doctor/check.ts'
import { examineImage } from '../doctor/image.ts'
import { CHECKS } from '../doctor/index.ts'
import type { LoopbackOptions } from '../options.ts'
import { table } from '../terminal/table.ts'
import { oneLine } from '../terminal/text.ts'

export async function doctor(context: Context, options: LoopbackOptions): Promise<void> {
  const { green, yellow, red, bold } = context.out.paint
  const marks = { ok: green('✓'), warning: yellow('!'), failed: red('✗') }
  const [machine, image] = await Promise.all([
    Promise.all(
      Object.entries(CHECKS).map(([check, run]) => findingOf(check, () => run(context, options))),
    ),
    examineImage(options, context.out),
  ])
  const findings = [...machine, ...image]
  const rows = findings.map(({ check, status, detail }) => [
    `${marks[status]} ${bold(check)}`,
    oneLine(detail),
  ])
  context.out.results(findings, table(rows))
  const failed = findings.filter(({ status }) => status === 'failed')
  if (failed.length === 0) return
  const names = failed.map(({ check }) => check).join(', ')
  throw new Problem('failed', `Not in order: ${names}. Each one's line gives the remedy.`)
}
