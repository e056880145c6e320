import { once } from 'node:events'
import { connect } from 'node:net'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { BRIDGE_ENV } from './names.ts'

const ONLY_FOR_TOPICS = "Only a topic's agent uses this command. Others use `pharo-relay mcp`."

/** Joins this process's standard streams to the runner, where the tools run. */
export async function bridgeToRunner(): Promise<void> {
  const address = process.env[BRIDGE_ENV.address]
  const secret = process.env[BRIDGE_ENV.secret]
  if (!address || !secret) throw new Problem('invalid', ONLY_FOR_TOPICS)

  const socket = connect({ path: address })
  socket.write(secret)
  process.stdin.pipe(socket).pipe(process.stdout)
  try {
    await once(socket, 'close')
    if (!process.stdin.readableEnded) throw new Error('it hung up')
  } catch (cause) {
    const message = `The runner does not serve these tools (${messageOf(cause)}).`
    throw new Problem('offline', `${message} ${ONLY_FOR_TOPICS}`, { cause })
  } finally {
    process.stdin.destroy()
  }
}
