import { once } from 'node:events'
import type * as z from 'zod/mini'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { RunnerContext } from '../../core/feature.ts'
import type { ImageEntry } from '../../image/images.ts'

type Eventually<T> = T | Promise<T>

/** An agent is the caller in the code that it evaluates, and in the processes which that forks. */
type Caller = { readonly kind: 'user' } | { readonly kind: 'agent'; readonly topic: string }

export interface CallContext {
  readonly caller: Caller
  /** The image that made the call. */
  readonly image: ImageEntry
  /** Aborts when the caller gives up, the connection is lost, or the call has ended. */
  readonly signal: AbortSignal
  readonly runner: RunnerContext
  /** Sends an event to a subscriber. */
  emit(event: unknown): void
  /** The runner's own device, connected. All calls share it, so none may close it. */
  client(): Promise<RelayClient>
}

/** What a person is asked before an agent's call runs. */
export interface Consent {
  readonly title: string
  readonly details: string
}

/** Something that Smalltalk can ask of the runner. */
export interface Call<Params = unknown> {
  readonly params: z.ZodMiniType<Params>
  /** Whether an agent may make the call. A function gives the question to ask first, if any. */
  readonly agents: 'allow' | 'refuse' | ConsentRule<Params>['ask']
  /** Its result must have a JSON form. */
  run(params: Params, context: CallContext): unknown
}

/** Declared as a method, so that calls with different parameters fit in one table. */
interface ConsentRule<Params> {
  ask(params: Params, context: CallContext): Eventually<Consent | undefined>
}

export type Calls = Readonly<Record<string, Call>>

/** Infers the type of a call's parameters from their schema. */
export function defineCall<Params>(call: Call<Params>): Call {
  return call
}

/** Keeps a subscription open until its subscriber has gone. */
export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort')
}
