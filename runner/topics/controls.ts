import type * as z from 'zod/mini'
import type { ActionOf } from '../../shared/protocol/commands.ts'
import {
  CONTROLS,
  type ControlName,
  type ControlParams,
  isControlName,
} from '../../shared/protocol/controls.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import type { Author } from '../../shared/protocol/primitives.ts'
import { Problem, parseOrRefuse } from '../../shared/protocol/problem.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import type { TopicFeature } from './feature.ts'

const unknownControl = (): Problem =>
  new Problem('version', 'This runner is too old for that. Update it.')

/** Hands a control to the feature that serves it, and returns its result. */
export async function runControl(
  features: readonly TopicFeature[],
  { name, params }: ActionOf<'control'>,
  by: Author,
): Promise<unknown> {
  if (!isControlName(name)) throw unknownControl()
  const result = await call(features, name, params, by)
  if (toUtf8(JSON.stringify([result])).length <= LIMITS.commandBytes) return result
  throw new Problem('tooLarge', 'That was done, but its result is too large to show.')
}

function call<Name extends ControlName>(
  features: readonly TopicFeature[],
  name: Name,
  params: unknown,
  by: Author,
): unknown {
  const handler = features.find(({ controls }) => controls?.[name])?.controls?.[name]
  if (!handler) throw unknownControl()
  const schema: z.ZodMiniType = CONTROLS[name].params
  return handler(parseOrRefuse(schema, params, 'the request') as ControlParams<Name>, by)
}
