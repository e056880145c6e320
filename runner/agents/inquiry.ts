import { type ClientConnection, client, type SessionUpdate } from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { causeOf, crashProblem } from './failures.ts'
import { type Initialized, initialize } from './handshake.ts'
import { type LaunchPlan, launch } from './launch.ts'
import type { Inquiry } from './types.ts'
import { overrunIn, streamOf } from './wire.ts'

/** Shorter than a device's timeout for a query, so that the device gets the cause. */
const ANSWER_SECONDS = 30

type Agent = ClientConnection['agent']

/** Sends an inquiry to an agent that is running. */
export function inquire(agent: Agent, { method, params }: Inquiry, clock: Clock): Promise<unknown> {
  return inTime(clock, agent.request(method, params)).catch((error: unknown) => {
    throw new Problem('failed', causeOf(error))
  })
}

/** Starts the agent for one inquiry. It opens no session, so the conversation cannot change. */
export function inquireOnce(plan: LaunchPlan, inquiry: Inquiry, clock: Clock): Promise<unknown> {
  return withOwnProcess(plan, clock, (agent) => inquire(agent, inquiry, clock))
}

/** Starts the agent for `use` alone. The process has ended by the time that this settles. */
export async function withOwnProcess<T>(
  plan: LaunchPlan,
  clock: Clock,
  use: (agent: Agent, initialized: Initialized) => Promise<T>,
  onUpdate?: (update: SessionUpdate) => void,
): Promise<T> {
  const child = launch(plan)
  const connection = client({ name: 'pharo-relay' })
    .onNotification('session/update', ({ params }) => onUpdate?.(params.update))
    .connect(streamOf(child))
  void child.ended.then(() => connection.close())
  try {
    const initialized = await inTime(clock, initialize(connection.agent, plan, { notice() {} }))
    return await use(connection.agent, initialized)
  } catch (error) {
    if (!connection.signal.aborted) throw error
    throw crashProblem(
      plan.spec,
      overrunIn(connection.signal) ?? (await child.stop()),
      child.stderrTail,
    )
  } finally {
    await child.stop()
  }
}

export function inTime<T>(clock: Clock, answer: Promise<T>): Promise<T> {
  const late = deferred<never>()
  const stopTimer = clock.after(ANSWER_SECONDS * 1000, () => {
    late.reject(
      new Problem('failed', `The agent did not answer in ${ANSWER_SECONDS} seconds. Try again.`),
    )
  })
  return Promise.race([answer, late.promise]).finally(stopTimer)
}
