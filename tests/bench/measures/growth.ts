import assert from 'node:assert/strict'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { type Figure, interleaved, type Measure } from '../figures.ts'
import { tenfold } from '../relay/tenfold.ts'
import { timed } from '../relay/timed.ts'

const TOOL_CALLS = 1_000
const REPLY_CHARS = 50_000
const CHUNK = 'Counter>>increment adds 1'
const TOPICS = 10

export const measure: Measure = async (progress) => {
  const stacks: Stack[] = []
  const start = async () => {
    const stack = await startStack({ codingAgents: [scripted] })
    stacks.push(stack)
    return stack.client()
  }
  try {
    const client = await start()
    progress('entries')
    const entries = await interleaved(
      { rounds: 3 },
      {
        small: () => callTools(client, TOOL_CALLS),
        large: () => callTools(client, TOOL_CALLS * 10),
      },
    )
    progress('reply length')
    const reply = await interleaved(
      { rounds: 3 },
      {
        small: () => streamReply(client, REPLY_CHARS),
        large: () => streamReply(client, REPLY_CHARS * 10),
      },
    )
    progress('topics')
    return [
      tenfold('A turn', [TOOL_CALLS, 'tool calls'], entries),
      tenfold('A streamed reply', [REPLY_CHARS, 'characters'], reply),
      ...(await compareWorkspaces(client, await start())),
    ]
  } finally {
    await Promise.all(stacks.map((stack) => stack.stop()))
  }
}

function callTools(client: RelayClient, calls: number) {
  const tool = { title: 'Read Counter.class.st', kind: 'read', status: 'completed' }
  return timeTurn(client, { repeat: calls, steps: [{ tool }] }, (topic) =>
    assert.equal(textsOf(topic, 'tool').length, calls),
  )
}

function streamReply(client: RelayClient, chars: number) {
  const chunks = chars / CHUNK.length
  return timeTurn(client, { repeat: chunks, steps: [{ say: CHUNK }] }, (topic) =>
    assert(textsOf(topic, 'agent').at(-1) === CHUNK.repeat(chunks), 'The reply is not whole.'),
  )
}

/** From the prompt to the turn's end at a viewer, in a new topic whose agent has started. */
async function timeTurn(client: RelayClient, step: Step, check: (topic: TopicClient) => void) {
  const { topic } = await newTopic(client)
  await runTurn(topic, 'Hello')
  const time = await timed(() => runTurn(topic, script([step])))
  check(topic)
  client.closeTopic(topic)
  await client.deleteTopic(topic.id)
  return time
}

/** The two grow side by side, a tenth at a time, so that noise falls on both. */
async function compareWorkspaces(few: RelayClient, many: RelayClient): Promise<Figure[]> {
  await Promise.all([few, many].map(warmUp))
  const tenths = await interleaved(
    { rounds: 10, warmUps: 0 },
    {
      small: () => timed(() => createTopics(few, TOPICS / 10)),
      large: () => timed(() => createTopics(many, TOPICS)),
    },
  )
  const listing = await interleaved(
    { rounds: 20 },
    { small: () => list(few, TOPICS), large: () => list(many, TOPICS * 10) },
  )
  const total = (times: number[]) => [times.reduce((sum, time) => sum + time)]
  const creating = { small: total(tenths.small), large: total(tenths.large) }
  return [
    tenfold('Creating', [TOPICS, 'topics'], creating),
    tenfold('Connecting and listing', [TOPICS, 'topics'], listing),
  ]
}

async function warmUp(client: RelayClient) {
  await createTopics(client, 5)
  for (const { id } of client.topics.value) await client.deleteTopic(id)
}

async function createTopics(client: RelayClient, count: number) {
  for (let made = 0; made < count; made++) {
    await client.createTopic({ title: `Topic ${made}`, agent: scripted.name })
  }
}

function list({ membership }: RelayClient, topics: number) {
  return timed(async () => {
    const client = (await RelayClient.open(membership.platform)) as RelayClient
    await client.ready()
    client.close()
    assert.equal(client.topics.value.length, topics)
  })
}
