import { RUNNER_REVOKED } from '../../shared/client/workspace/revoked-runner.ts'
import { refusalOf } from '../../shared/link/link.ts'
import { useClient } from './session.ts'

/** Why the relay cannot be asked to do anything now. */
export function useRelayBlocker(): string | undefined {
  const state = useClient().state.value
  if (state.phase === 'online') return undefined
  return refusalOf(state)?.message ?? 'This device is offline. Wait for it to reconnect.'
}

/** Why a runner cannot be asked to do anything now. Only the relay knows whether it is there. */
export function useRunnerBlocker(runner: string): string | undefined {
  const client = useClient()
  const relayBlocker = useRelayBlocker()
  if (client.isRunnerRevoked(runner)) return RUNNER_REVOKED
  if (relayBlocker || client.isRunnerOnline(runner)) return relayBlocker
  return 'The runner is offline. Start it with `pharo-relay up`.'
}
