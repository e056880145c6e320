import type { RunInfo } from '../../../../shared/features/orchestration/client.ts'
import type { RunNode, RunState } from '../../../../shared/features/orchestration/schema.ts'
import type { Paint } from '../../../cli/terminal/output.ts'
import { table } from '../../../cli/terminal/table.ts'
import { ago, oneLine, shortId } from '../../../cli/terminal/text.ts'

const STATES = {
  waiting: { mark: '○', colour: 'dim' },
  running: { mark: '●', colour: 'cyan' },
  done: { mark: '✓', colour: 'green' },
  failed: { mark: '✗', colour: 'red' },
  cancelled: { mark: '■', colour: 'yellow' },
  skipped: { mark: '-', colour: 'dim' },
} as const satisfies Record<RunState, { mark: string; colour: keyof Paint }>

export const ALLOWS_ALL =
  'Approvals are given without asking. Set `approvals: ask` to be asked instead.'

export function stateText(state: RunState, paint: Paint): string {
  const { mark, colour } = STATES[state]
  return paint[colour](`${mark} ${state}`)
}

/** One line for each node, in the nodes' order. */
export function treeLines(nodes: readonly RunNode[], paint: Paint): string[] {
  const paths = new Set(nodes.map(({ path }) => path))
  return nodes.map((node) => {
    const { mark, colour } = STATES[node.state]
    return `${paint.dim(branchesTo(node.path, paths))}${paint[colour](mark)} ${label(node, paint)}`
  })
}

/** One line for a node's change, for output that cannot be redrawn. */
export function changeLine(node: RunNode, paint: Paint): string {
  return `${stateText(node.state, paint)}: ${label(node, paint)}`
}

export function progressText(nodes: readonly RunNode[]): string {
  const tasks = nodes.filter(({ type }) => type === 'task')
  return `${tasks.filter(({ state }) => state === 'done').length} of ${tasks.length} done`
}

export function runTable(runs: readonly RunInfo[], paint: Paint): string {
  const rows = runs.map(({ id, state, done, total, createdAt, title }) => [
    shortId(id),
    stateText(state, paint),
    `${done}/${total}`,
    ago(createdAt),
    oneLine(title),
  ])
  return table([['ID', 'STATE', 'DONE', 'STARTED', 'NAME'].map(paint.dim), ...rows])
}

export function howToResume(id: string): string {
  return `Run what is left with \`pharo-relay run --resume ${shortId(id)}\`.`
}

function label(node: RunNode, paint: Paint): string {
  const { type, title, agent, topic, attempts = 0, problem } = node
  if (type === 'para') return `${oneLine(title)}  ${paint.dim('in parallel')}`
  if (type !== 'task') return oneLine(title)
  const facts = [agent, topic && shortId(topic), attempts > 1 && `attempt ${attempts}`]
  const parts = [
    oneLine(title),
    paint.dim(oneLine(facts.filter(Boolean).join(', '))),
    ...(problem ? [paint.red(oneLine(problem))] : []),
  ]
  return parts.join('  ')
}

function branchesTo(path: string, paths: ReadonlySet<string>): string {
  const steps = path === '' ? [] : path.split('.')
  return steps
    .map((step, depth) => {
      const goesOn = paths.has([...steps.slice(0, depth), Number(step) + 1].join('.'))
      if (depth < steps.length - 1) return goesOn ? '│  ' : '   '
      return goesOn ? '├─ ' : '└─ '
    })
    .join('')
}
