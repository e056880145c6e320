import type * as z from 'zod/mini'
import type { Membership } from '../../shared/client/membership.ts'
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
  type QueryResult,
} from '../../shared/protocol/queries.ts'

export type QueryHandlers = {
  [Name in QueryName]: (params: QueryParams<Name>) => QueryResult<Name> | Promise<QueryResult<Name>>
}

/** Opens a query, runs it, and seals its result or its failure. */
export async function answerQuery(
  { keyring, device }: Membership,
  handlers: QueryHandlers,
  { id, body }: { id: string; body: Sealed },
): Promise<Sealed> {
  const seal = (outcome: Outcome): Promise<Sealed> => keyring.seal(places.result(id), outcome)
  try {
    const { name, params } = await keyring.open(places.query(device.id, id), body, Query)
    if (epochOf(body) < keyring.epoch)
      throw new Problem('staleEpoch', 'The keys changed. Try again.')
    if (!isQueryName(name))
      throw new Problem('version', 'This runner is too old for that. Update it.')
    const result = await seal({ value: await run(handlers, name, params) })
    if (result.length <= LIMITS.resultChars) return result
    throw new Problem('tooLarge', 'The answer is too large to send. Ask for less.')
  } catch (error) {
    return seal({ problem: toProblemData(error) })
  }
}

function run<Name extends QueryName>(
  handlers: QueryHandlers,
  name: Name,
  params: unknown,
): unknown {
  const schema: z.ZodMiniType = QUERIES[name].params
  return handlers[name](parseOrRefuse(schema, params, 'the request') as QueryParams<Name>)
}
