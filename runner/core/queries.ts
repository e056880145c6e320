import * as z from 'zod/mini'
import type { Membership } from '../../shared/client/device/membership.ts'
import { places } from '../../shared/crypto/places.ts'
import type { Outcome } from '../../shared/protocol/commands.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { epochOf, type Sealed } from '../../shared/protocol/primitives.ts'
import { Problem, parseOrRefuse, toProblemData } from '../../shared/protocol/problem.ts'
import {
  isQueryName,
  QUERIES,
  Query,
  type QueryName,
  type QueryParams,
} from '../../shared/protocol/queries.ts'
import type { QueryHandlers } from '../topics/feature.ts'

/** Finds the handlers for a query: those of the topic that it names, and the runner's own. */
export type FindHandlers = (topic: string | undefined) => readonly QueryHandlers[]

const AboutTopic = z.object({ topic: z.string() })

/** Opens a query, runs it, and seals its result or its failure. */
export async function answerQuery(
  { keyring, device }: Membership,
  find: FindHandlers,
  { id, body }: { id: string; body: Sealed },
): Promise<Sealed> {
  const seal = (outcome: Outcome): Promise<Sealed> => keyring.seal(places.result(id), outcome)
  try {
    const { name, params } = await keyring.open(places.query(device.id, id), body, Query)
    if (epochOf(body) < keyring.epoch)
      throw new Problem('staleEpoch', 'The keys changed. Try again.')
    if (!isQueryName(name))
      throw new Problem('version', 'This runner is too old for that. Update it.')
    const result = await seal({ value: await run(find, name, params) })
    if (result.length <= LIMITS.resultChars) return result
    throw new Problem('tooLarge', 'The answer is too large to send. Ask for less.')
  } catch (error) {
    return seal({ problem: toProblemData(error) })
  }
}

function run<Name extends QueryName>(find: FindHandlers, name: Name, raw: unknown): unknown {
  const schema: z.ZodMiniType = QUERIES[name].params
  const params = parseOrRefuse(schema, raw, 'the request') as QueryParams<Name>
  const handler = find(AboutTopic.safeParse(params).data?.topic).find((each) => each[name])?.[name]
  if (!handler) throw new Problem('notFound', 'This runner does not have that topic.')
  return handler(params)
}
