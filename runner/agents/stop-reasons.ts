import type { StopReason } from '@agentclientprotocol/sdk'
import type { TurnResult } from './types.ts'

const GO_ON = 'Send a prompt to let it go on.'

const RESULTS = new Map<StopReason, TurnResult>([
  ['end_turn', { reason: 'done' }],
  ['cancelled', { reason: 'cancelled' }],
  ['max_tokens', { reason: 'limit', detail: `The agent reached its limit of tokens. ${GO_ON}` }],
  [
    'max_turn_requests',
    { reason: 'limit', detail: `The agent reached its limit of steps for one turn. ${GO_ON}` },
  ],
  ['refusal', { reason: 'refused', detail: 'The agent refused. Try putting it another way.' }],
])

/** A reason that ACP adds later still ends the turn. */
export function resultOf(reason: StopReason): TurnResult {
  return RESULTS.get(reason) ?? { reason: 'done', detail: `The agent stopped: ${reason}.` }
}
