import type * as z from 'zod/mini'
import { CONTROLS, type ControlName, type ControlResult } from './controls.ts'
import { parseOrRefuse } from './problem.ts'
import { QUERIES, type QueryName, type QueryResult } from './queries.ts'

export function controlResult<Name extends ControlName>(
  name: Name,
  value: unknown,
): ControlResult<Name> {
  return parsed(CONTROLS[name].result, value) as ControlResult<Name>
}

export function queryResult<Name extends QueryName>(name: Name, value: unknown): QueryResult<Name> {
  return parsed(QUERIES[name].result, value) as QueryResult<Name>
}

function parsed(schema: z.ZodMiniType, value: unknown): unknown {
  return parseOrRefuse(schema, value, "the runner's answer")
}
