import type { Context } from 'hono'
import type * as z from 'zod/mini'
import type { MembershipFrame } from '../../shared/protocol/http.ts'
import { Id } from '../../shared/protocol/primitives.ts'
import { parseOrRefuse } from '../../shared/protocol/problem.ts'
import { parseJson } from '../../shared/support/text.ts'
import type { Env } from '../support/env.ts'

export interface Public {
  Bindings: Env
}

export interface Authenticated extends Public {
  Variables: { device: string; membership: MembershipFrame }
}

export async function readBody<T>(c: Context, schema: z.ZodMiniType<T>): Promise<T> {
  return parseOrRefuse(schema, parseJson(await c.req.text()), 'the request')
}

export function topicId(c: Context): string {
  return parseOrRefuse(Id, c.req.param('id'), "the topic's id")
}

export function subprotocols(c: Context): string[] {
  return (c.req.header('sec-websocket-protocol') ?? '').split(',').map((name) => name.trim())
}
