import type { RunnerInfo } from '../../../shared/client/workspace/workspace-view.ts'
import type { Context } from '../../cli/action.ts'
import { withClient } from '../../cli/connection.ts'
import type { Paint } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { indent, oneLine, shortId } from '../../cli/terminal/text.ts'

interface RunnerView extends Pick<RunnerInfo, 'id' | 'name' | 'online' | 'root'> {
  /** The names of those that are installed. */
  readonly agents: string[]
  readonly image: RunnerInfo['image'] | null
  readonly topics: number
}

export function runners(context: Context): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const views = client.runners.peek().map(
      ({ id, name, online, root, agents, image }): RunnerView => ({
        id,
        name,
        online,
        root,
        agents: agents.flatMap((agent) => (agent.installed ? [agent.name] : [])),
        // What an absent runner last said of its image may no longer hold.
        image: (online && image) || null,
        topics: client.topics.peek().filter(({ runner }) => runner === id).length,
      }),
    )
    if (views.length > 0) {
      out.results(views, views.map((view) => describe(view, out.paint)).join('\n\n'))
    } else if (!out.json) {
      out.note('No runner has connected yet. Start one with `pharo-relay up`.')
    }
  })
}

function describe(runner: RunnerView, { bold, dim, green, yellow }: Paint): string {
  const facts = table([
    [dim('Id'), shortId(runner.id)],
    [dim('Agents'), oneLine(runner.agents.join(', ')) || 'none installed'],
    [dim('Image'), oneLine(describeImage(runner))],
    [dim('Root'), oneLine(runner.root)],
    [dim('Topics'), String(runner.topics)],
  ])
  const state = runner.online ? green('● online') : yellow('○ offline')
  return `${bold(oneLine(runner.name))}  ${state}\n${indent(facts, '  ')}`
}

function describeImage({ online, image }: RunnerView): string {
  if (!online) return 'unknown'
  if (!image || image.state === 'gone') return 'none running'
  return [image.state, image.version, image.path].filter(Boolean).join(', ')
}
