import { randomUUID } from 'node:crypto'
import * as z from 'zod/mini'
import {
  ObjectPage,
  type ObjectRef,
  SLOTS_PER_PAGE,
} from '../../shared/features/inspector/objects.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { bounded } from './evaluate.ts'
import { SmalltalkError } from './failures.ts'
import type { Interop } from './interop.ts'
import { readLaunchMark } from './launch.ts'
import { fromImageText } from './line-ends.ts'
import { NoEvaluation, type ScriptOutcome, sendGuarded, valueOrThrow } from './scripts.ts'
import type { KeptObjects } from './types.ts'

const TABLE = '(Smalltalk globals at: #PharoRelayObjects)'
const TIMEOUT_MS = 10_000
const PRINT_CHARS = 20_000
const AGAIN = 'Evaluate the code again.'

/** A handle names its launch, so that a restart can be told from an eviction. */
export function newHandle(launch: string): string {
  return `${launch}/${randomUUID()}`
}

/** Has PharoRelayObjects run an operation. Undefined where it is not loaded, so nothing ran. */
export async function askTable<T>(
  interop: Interop,
  request: { readonly op: string; readonly timeoutMs: number; readonly handle: string },
  value: z.ZodMiniType<T>,
  signal?: AbortSignal,
): Promise<ScriptOutcome<T> | undefined> {
  try {
    return await sendGuarded(interop, TABLE, request, value, signal)
  } catch (error) {
    if (!(error instanceof SmalltalkError)) throw error
    if (error.code === 'notFound') return undefined
    throw new NoEvaluation(error.description)
  }
}

export function keptObjects(interop: Interop): KeptObjects {
  async function find<T>(op: string, args: ObjectRef, found: z.ZodMiniType<T>): Promise<T> {
    const Answer = z.union([
      z.object({ missing: z.enum(['object', 'slot']) }),
      z.object({ found }),
    ]) as z.ZodMiniType as z.ZodMiniType<{ missing: 'object' | 'slot' } | { found: T }>
    const outcome = await askTable(interop, { ...args, op, timeoutMs: TIMEOUT_MS }, Answer)
    const answer = outcome && valueOrThrow(outcome, TIMEOUT_MS)
    if (answer && 'found' in answer) return answer.found
    throw new Problem('notFound', await whyGone(args.handle, answer?.missing))
  }

  async function whyGone(handle: string, missing: 'object' | 'slot' | undefined): Promise<string> {
    if (missing === 'slot')
      return 'The object has changed and no longer has that slot. Open it again.'
    if (!handle.startsWith(`${await readLaunchMark(interop)}/`)) {
      return `The image has restarted, and this object went with it. ${AGAIN}`
    }
    return missing
      ? `The image keeps only the latest results, and has let go of this one. ${AGAIN}`
      : 'The PharoRelay package, which keeps results, is not loaded. Run `pharo-relay doctor`.'
  }

  return {
    async slots(object, offset) {
      const request = { ...object, offset, count: SLOTS_PER_PAGE }
      const page = await find('readSlots', request, ObjectPage)
      const slots = page.slots.map((slot) => ({
        ...slot,
        name: fromImageText(slot.name),
        text: fromImageText(slot.text),
      }))
      return { ...page, text: fromImageText(page.text), slots }
    },
    async print(object) {
      const request = { ...object, limit: PRINT_CHARS + 1 }
      return bounded(await find('printObject', request, z.string()), PRINT_CHARS).text
    },
    async openInspector(object) {
      await find('openInspector', object, z.null())
    },
  }
}
