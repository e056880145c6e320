// A scripted ACP agent, so that a newcomer with no agent installed sees a whole turn.
import { randomUUID } from 'node:crypto'
import { Readable, Writable } from 'node:stream'
import { agent, ndJsonStream } from '@agentclientprotocol/sdk'
import { giveTour } from './tour.ts'

let turn = new AbortController()

agent({ name: 'tour' })
  .onRequest('initialize', () => ({ protocolVersion: 1 }))
  .onRequest('session/new', ({ client }) => {
    const sessionId = randomUUID()
    // A client waits a moment for commands, unless it hears that there are none.
    const update = { sessionUpdate: 'available_commands_update' as const, availableCommands: [] }
    setImmediate(() => client.notify('session/update', { sessionId, update }))
    return { sessionId }
  })
  .onNotification('session/cancel', () => turn.abort())
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    turn = new AbortController()
    const { signal } = turn
    try {
      await giveTour({
        signal,
        show: (update) => client.notify('session/update', { sessionId, update }),
        async ask(question) {
          const { outcome } = await client.request('session/request_permission', {
            sessionId,
            ...question,
          })
          return outcome.outcome === 'selected' ? outcome.optionId : undefined
        },
      })
    } catch (error) {
      if (!signal.aborted) throw error
    }
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn' }
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
