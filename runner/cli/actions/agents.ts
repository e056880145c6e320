import type { Context } from '../action.ts'
import { listAgents } from '../agent-list.ts'
import { table } from '../terminal/table.ts'
import { oneLine } from '../terminal/text.ts'

export async function agents(context: Context, { root }: { root?: string }): Promise<void> {
  const { dim, green, yellow } = context.out.paint
  const all = await listAgents(context, root)
  const rows = all
    .toSorted((a, b) => Number(b.installed) - Number(a.installed))
    .map(({ name, label, installed, install, download, caution }) => [
      oneLine(name),
      caution ? `${oneLine(label)} ${yellow(`(${oneLine(caution)})`)}` : oneLine(label),
      installed
        ? green('✓ installed')
        : dim(oneLine(install ?? download ?? "see its maker's site")),
    ])
  context.out.results(all, table([['NAME', 'AGENT', 'TO INSTALL'].map(dim), ...rows]))
}
