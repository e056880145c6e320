import { expect } from 'vitest'
import { listProcesses } from '../../runner/system/processes/process-table.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { startPharo } from '../support/pharo/index.ts'
import { prepareRealAgent, type RealAgentName } from '../support/real-agents/index.ts'
import type { Failure, Reply } from '../support/real-agents/model.ts'
import { startStack } from '../support/stack.ts'
import { newTopic } from '../support/topics.ts'

const BIN = `Class { #name : 'Bin', #superclass : 'Object', #category : 'Shop' }
{ #category : 'accessing' }
Bin >> size [ ^ 7331 ]`

/** A relay, a runner, an image and a device, with one topic for a real agent. */
export async function startRig(name: RealAgentName, options?: { loggedIn: boolean }) {
  const agent = await prepareRealAgent(name, options)
  const pharo = await startPharo({ packages: { Shop: BIN } })
  const stack = await startStack({ env: agent.env, pharo })
  const client = await stack.client()
  await client.until(() => client.runners.value[0]?.image?.state === 'running')
  const { topic, dir } = await newTopic(client, name, { agent: name })
  const { model, tools } = agent

  /** The runner and all that it started, found by their home and not by the runner's own marks. */
  async function processes() {
    const relay = stack.relay.process.child.pid
    return (await listProcesses())
      .filter(({ environment }) => environment.includes(`HOME=${agent.env.HOME}`))
      .filter(({ pid, parent }) => pid !== relay && parent !== relay)
  }

  return {
    ...{ model, tools, pharo, stack, client, topic, dir, processes },

    /** Sends a prompt, to which the model will give these replies. */
    prompt(text: string, ...replies: (Reply | Failure)[]) {
      model.clear()
      model.reply(...replies)
      return new Turn(topic, topic.prompt(text).id)
    },

    /** The agent and what it started: all that run in the topic's directory. */
    async agentProcesses() {
      return (await processes()).filter(({ environment }) => environment.includes(`PWD=${dir}`))
    },

    async stop() {
      await stack.stop()
      await Promise.all([pharo.stop(), agent.stop()])
    },
  }
}

export type Rig = Awaited<ReturnType<typeof startRig>>

class Turn {
  readonly #topic
  readonly #id

  constructor(topic: TopicClient, id: string) {
    this.#topic = topic
    this.#id = id
  }

  /** Waits for the agent's question, and fails if the turn ends without one. */
  async question() {
    await this.#topic.until(() => this.#approval ?? this.#end)
    const approval = this.#approval
    if (!approval) throw new Error(`The agent did not ask:\n${this.#transcript}`)
    return {
      ...approval,
      answer: (choice: 'allow' | 'deny') =>
        this.#topic.answer(approval.id, optionFor(approval, choice).id).settled,
    }
  }

  /** Waits for the end, and fails if the agent asks instead. */
  async ended() {
    await this.#topic.until(() => this.#end ?? this.#approval)
    if (!this.#end) throw new Error(`The agent asked:\n${this.#transcript}`)
    return this.#end
  }

  async done() {
    expect((await this.ended()).reason, this.#transcript).toBe('done')
  }

  get #approval() {
    return this.#topic.head.value.approvals?.[0]
  }

  get #end() {
    return this.#topic.items.value.find((item) => item.kind === 'turnEnd' && item.turn === this.#id)
  }

  get #transcript() {
    return JSON.stringify(this.#topic.items.value.slice(-6), null, 1)
  }
}
