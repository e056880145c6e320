import { describeUsage } from '../../shared/protocol/describe-usage.ts'
import { excerpt, listNames } from '../../shared/support/text.ts'
import { describeEnding } from '../../shared/transcript/describe.ts'
import type { Item, ItemOf } from '../../shared/transcript/items.ts'
import { count } from '../ui/count.ts'
import { durationOf } from './times.ts'

const NAMES_SHOWN = 4
const FAILURE_CHARS = 200

type Fact = [label: string, value: string]

/** What happened in a stretch of a transcript, from what the runner recorded and not the agent. */
export function accountOf(items: readonly Item[]): Fact[] {
  const ends = items.filter((item) => item.kind === 'turnEnd')
  const changes = items.filter((item) => item.kind === 'changes').filter(({ undone }) => !undone)
  const tests = items.findLast((item) => item.kind === 'tool' && item.ranTests)
  const facts = {
    Turns: describeTurns(ends),
    Goal: items.some((item) => item.kind === 'system' && item.achieved) && 'Achieved',
    Failures: describeFailures(items),
    Definitions: describeChanged(changes, 'definitions'),
    Files: describeChanged(changes, 'files'),
    Changes: changes.some(({ cannotUndo }) => cannotUndo) && 'Some could not be recorded',
    'Last tests': tests?.kind === 'tool' && tests.title,
  }
  const known = Object.entries(facts).filter((fact): fact is Fact => !!fact[1])
  return [...known, ...describeCost(ends)]
}

function describeTurns(ends: readonly ItemOf<'turnEnd'>[]): string {
  const times = ends.flatMap(({ tookMs }) => tookMs ?? [])
  if (times.length === 0) return `${ends.length}`
  const bound = times.length < ends.length ? 'at least ' : ''
  return `${ends.length}, in ${bound}${durationOf(sum(times))}`
}

function describeFailures(items: readonly Item[]): string | undefined {
  const failures = items.flatMap((item) => {
    if (item.kind === 'system') return item.level === 'error' ? item.text : []
    if (item.kind !== 'turnEnd' || item.reason === 'done' || item.reason === 'cancelled') return []
    return describeEnding(item.reason, item.detail)
  })
  const last = excerpt(failures.at(-1) ?? '', FAILURE_CHARS)
  return failures.length > 1 ? `${failures.length}. The last: ${last}` : last
}

function describeChanged(
  changes: readonly ItemOf<'changes'>[],
  what: 'definitions' | 'files',
): string | undefined {
  const turns = changes.map(({ content, files = [], counts }) => {
    const diffs = what === 'files' ? files : content
    const names = diffs.flatMap((each) => (each.type === 'diff' ? each.path : []))
    return { names, total: counts?.[what] ?? names.length }
  })
  const names = [...new Set(turns.flatMap((turn) => turn.names))]
  // A large turn names only some of its changes, so repeats among the rest cannot be told.
  if (turns.some((turn) => turn.total > turn.names.length)) {
    const least = Math.max(names.length, ...turns.map(({ total }) => total))
    return `At least ${count(least, 'change')}`
  }
  return names.length > 0 ? `${names.length} changed: ${listNames(names, NAMES_SHOWN)}` : undefined
}

function describeCost(ends: readonly ItemOf<'turnEnd'>[]): Fact[] {
  const costs = ends.flatMap(({ cost }) => cost ?? [])
  return [...new Set(costs.map(({ currency }) => currency))].flatMap((currency) => {
    const amounts = costs.flatMap((cost) => (cost.currency === currency ? cost.amount : []))
    return describeUsage({ cost: { amount: sum(amounts), currency } })
  })
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}
