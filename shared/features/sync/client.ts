import type { RelayClient } from '../../client/relay-client.ts'
import type { ControlParams } from '../../protocol/controls.ts'
import type { Difference } from './schema.ts'

type Side = 'image' | 'files'
type TopicAddress = { readonly id: string; readonly runner: string }

/** This many decisions fill about a third of a command. */
const MOST_DECISIONS = 5000

/**
 * The `sync` control's parameters for these decisions, by the id of a conflict. They name each
 * version as it was seen. Where that would not fit a command, the commoner side goes as `keepAll`.
 */
export function fitDecisions(
  decisions: readonly (readonly [id: string, side: Side])[],
): Pick<ControlParams<'sync'>, 'keep' | 'keepAll'> {
  if (decisions.length <= MOST_DECISIONS) return { keep: Object.fromEntries(decisions) }
  const forImage = decisions.filter(([, side]) => side === 'image').length
  const keepAll = forImage > decisions.length / 2 ? 'image' : 'files'
  return { keepAll, keep: Object.fromEntries(decisions.filter(([, side]) => side !== keepAll)) }
}

/** Fetches the diffs that a report had no room for. A difference that has gone since is left out. */
export async function withWholeDiffs(
  client: RelayClient,
  { id: topic, runner }: TopicAddress,
  differences: readonly Difference[],
): Promise<Difference[]> {
  const whole = new Map(
    differences.filter(({ partial }) => !partial).map((each) => [each.id, each]),
  )
  let ids = differences.filter(({ partial }) => partial).map(({ id }) => id)
  while (ids.length > 0) {
    const fetched = await client.query(runner, 'syncDiffs', { topic, ids })
    if (fetched.length === 0) break
    for (const each of fetched) whole.set(each.id, each)
    ids = ids.filter((id) => !whole.has(id))
  }
  return differences.flatMap(({ id }) => whole.get(id) ?? [])
}
