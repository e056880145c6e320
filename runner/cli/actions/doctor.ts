import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../action.ts'
import type { Finding } from '../doctor/check.ts'
import { CHECKS } from '../doctor/index.ts'
import type { PlaceOptions } from '../options.ts'
import { table } from '../terminal/table.ts'
import { oneLine } from '../terminal/text.ts'

export async function doctor(context: Context, options: PlaceOptions): Promise<void> {
  const { green, yellow, red, bold } = context.out.paint
  const marks = { ok: green('✓'), warning: yellow('!'), failed: red('✗') }
  const findings = await Promise.all(
    Object.entries(CHECKS).map(async ([check, run]) => {
      const finding = await run(context, options).catch(
        (error): Finding => ({ status: 'failed', detail: messageOf(error) }),
      )
      return { check, ...finding }
    }),
  )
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
