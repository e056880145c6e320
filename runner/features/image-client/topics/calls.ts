import * as z from 'zod/mini'
import { requireRunner } from '../../../../shared/client/control-now.ts'
import type { RelayClient } from '../../../../shared/client/relay-client.ts'
import type { Sent } from '../../../../shared/client/topic/command-sender.ts'
import type { TopicClient } from '../../../../shared/client/topic/topic-client.ts'
import { findTopic } from '../../../../shared/client/workspace/find-topic.ts'
import { forkTopic } from '../../../../shared/features/fork/client.ts'
import { continueTopic, goalIsAchieved, setGoal } from '../../../../shared/features/goals/client.ts'
import { answerQuestion } from '../../../../shared/features/questions/client.ts'
import { startTopic } from '../../../../shared/features/start/client.ts'
import { FormValues } from '../../../../shared/protocol/entries.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { fromBase64 } from '../../../../shared/support/bytes.ts'
import { type CallContext, type Calls, defineCall } from '../call.ts'
import { followMessages, toMessage } from './messages.ts'
import { readCurrentState, readState, requireRelay, watchStates, withTopic } from './state.ts'
import { cancelTurn, isAtRest, readTurn, turnEnded } from './turn.ts'

const OfTopic = z.object({ topic: z.string() })
type OfTopic = z.infer<typeof OfTopic>
const OfTurn = z.extend(OfTopic, { turn: z.string() })

interface Opened extends Pick<CallContext, 'signal' | 'emit'> {
  readonly client: RelayClient
  readonly topic: TopicClient
}

/** A handler that works with its topic open. */
function inTopic<Params extends OfTopic, Result>(
  work: (params: Params, opened: Opened) => Promise<Result>,
): (params: Params, context: CallContext) => Promise<Result> {
  return async (params, context) => {
    const { signal, emit } = context
    const client = await context.client()
    return withTopic(client, params.topic, signal, (topic) =>
      work(params, { client, topic, signal, emit }),
    )
  }
}

/** A handler that has the topic's runner do something now, and answers the state after it. */
function changing<Params extends OfTopic>(
  work: (params: Params, opened: Opened) => Promise<unknown>,
): (params: Params, context: CallContext) => Promise<unknown> {
  return inTopic(async (params: Params, opened) => {
    const { client, topic, signal } = opened
    requireRunner(client, topic.runner)
    await unlessAborted(work(params, opened), signal)
    return readCurrentState(client, topic, signal)
  })
}

/** Words the question that a person gets when an agent makes the call. */
function asking<Params extends OfTopic>(
  action: string,
  detailsOf: (params: Params) => string = () => '',
): (params: Params, context: CallContext) => Promise<{ title: string; details: string }> {
  return async (params, context) => {
    const { title } = findTopic((await context.client()).allTopics.peek(), params.topic)
    return { title: `${action} the topic “${title}”`, details: detailsOf(params) }
  }
}

/** Answers the prompt's id once the relay has saved it. */
async function queue({ topic, signal }: Opened, send: () => Sent): Promise<string> {
  if (topic.head.peek().card?.status === 'goalAchieved') throw goalIsAchieved()
  const { id, accepted } = send()
  await topic.unlessTakenBack(id, accepted, signal)
  return id
}

/** What the package PharoRelay-Client asks of the runner. */
export const TOPIC_CALLS: Calls = {
  'topics.agents': defineCall({
    params: z.object({}),
    agents: 'allow',
    async run(_, context) {
      const client = await context.client()
      const own = await client.until(
        () => client.runners.value.find(({ id }) => id === client.device.id),
        context.signal,
      )
      return own.agents.map(({ name }) => name)
    },
  }),
  'topics.list': defineCall({
    params: z.object({}),
    agents: 'allow',
    async run(_, context) {
      const client = await context.client()
      requireRelay(client)
      return Promise.all(
        client.topics.peek().map((info) => readState(client, info, context.signal)),
      )
    },
  }),
  'topics.watch': defineCall({
    params: z.object({}),
    agents: 'allow',
    run: async (_, context) => watchStates(await context.client(), context.signal, context.emit),
  }),
  'topics.find': defineCall({
    params: OfTopic,
    agents: 'allow',
    run: inTopic((_, { client, topic, signal }) => readCurrentState(client, topic, signal)),
  }),
  'topics.create': defineCall({
    params: z.object({
      title: z.string(),
      agent: z.string(),
      dir: z.optional(z.string()),
      packages: z.optional(z.array(z.string())),
      model: z.optional(z.string()),
      mode: z.optional(z.string()),
    }),
    agents: (draft) => ({
      title: `Create the topic “${draft.title}”`,
      details: JSON.stringify(draft, undefined, 2),
    }),
    async run(draft, context) {
      const client = await context.client()
      requireRelay(client)
      const image = context.image.name
      const { info } = await startTopic(client, { ...draft, image }, context.signal)
      return readState(client, info, context.signal)
    },
  }),
  'topics.send': defineCall({
    params: z.extend(OfTopic, {
      text: z.string(),
      files: z.array(z.object({ name: z.string(), base64: z.base64() })),
    }),
    agents: asking('Prompt', ({ text, files }) =>
      [text, ...files.map(({ name }) => `Attached: ${name}`)].join('\n'),
    ),
    run: inTopic(async ({ text, files }, opened) => {
      const { client, topic, signal } = opened
      const runner = client.runners.peek().find(({ id }) => id === topic.runner)
      const options = { signal, maxTextBytes: runner?.maxAttachmentSize }
      const attachments = await Promise.all(
        files.map(({ name, base64 }) =>
          topic.attach(name, new Blob([fromBase64(base64)]), options),
        ),
      )
      return queue(opened, () => topic.prompt(text, { attachments }))
    }),
  }),
  'topics.setGoal': defineCall({
    params: z.extend(OfTopic, { text: z.string(), packages: z.array(z.string()) }),
    agents: asking('Set a goal for', ({ text }) => text),
    run: inTopic(({ text, packages }, opened) =>
      queue(opened, () => setGoal(opened.topic, text, { packages })),
    ),
  }),
  'topics.continue': defineCall({
    params: OfTopic,
    agents: asking('Continue'),
    run: changing((_, { topic }) => continueTopic(topic)),
  }),
  'topics.cancel': defineCall({
    params: OfTopic,
    agents: asking('Stop the turn of'),
    run: changing(async (_, { topic }) => topic.head.peek().card?.turn && topic.cancel().settled),
  }),
  'topics.answer': defineCall({
    params: z.extend(OfTopic, { approval: z.string(), answer: z.union([z.string(), FormValues]) }),
    agents: 'refuse',
    run: changing(({ approval: id, answer }, { topic }) => {
      const approval = topic.head.peek().approvals?.find((open) => open.id === id)
      if (!approval) throw new Problem('conflict', 'That approval has already been closed.')
      if (typeof answer !== 'string') return answerQuestion(topic, approval, answer).settled
      return topic.answer(id, answer).settled
    }),
  }),
  'topics.fork': defineCall({
    params: OfTopic,
    agents: asking('Fork'),
    run: inTopic(async (_, { client, topic, signal }) =>
      readState(client, await forkTopic(client, topic, { signal }), signal),
    ),
  }),
  'topics.wait': defineCall({
    params: OfTopic,
    agents: 'allow',
    run: inTopic(async (_, { client, topic, signal }) => {
      await topic.until(() => isAtRest(topic), signal)
      return readCurrentState(client, topic, signal)
    }),
  }),
  'topics.transcript': defineCall({
    params: OfTopic,
    agents: 'allow',
    run: inTopic(async (_, { topic, signal }) => {
      await topic.loadAll(signal)
      return topic.items.peek().map(toMessage)
    }),
  }),
  'topics.follow': defineCall({
    params: OfTopic,
    agents: 'allow',
    run: inTopic((_, { topic, signal, emit }) => followMessages(topic, signal, emit)),
  }),
  'turns.read': defineCall({
    params: z.extend(OfTurn, { wait: z.boolean() }),
    agents: 'allow',
    run: inTopic(async ({ turn: id, wait }, { client, topic, signal }) => {
      if (wait) await turnEnded(topic, id, signal)
      const turn = await readTurn(topic, id, signal)
      return { turn, topic: await readCurrentState(client, topic, signal) }
    }),
  }),
  'turns.cancel': defineCall({
    params: OfTurn,
    agents: asking('Cancel a prompt of'),
    run: changing(({ turn }, { topic, signal }) => cancelTurn(topic, turn, signal)),
  }),
}
