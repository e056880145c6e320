import { newId } from '../crypto/secrets.ts'
import { TopicDraft } from '../protocol/commands.ts'
import { LIMITS } from '../protocol/limits.ts'
import { Problem, parseOrRefuse } from '../protocol/problem.ts'
import { unlessAborted } from '../support/abort.ts'
import type { NewTopic, RelayClient } from './relay-client.ts'
import type { Sent } from './topic/command-sender.ts'
import type { TopicClient } from './topic/topic-client.ts'
import type { RunnerInfo, TopicInfo } from './workspace/workspace-view.ts'

/** See `RelayClient.createTopic`. */
export async function createTopic(
  client: RelayClient,
  { runner: wanted, ...fields }: NewTopic,
  signal?: AbortSignal,
): Promise<TopicInfo> {
  if (fields.title.trim() === '') throw new Problem('invalid', 'A topic needs a title.')
  const draft = parseOrRefuse(
    TopicDraft,
    { ...fields, packages: fields.packages ?? [] },
    'the topic',
  )
  await client.ready(signal)
  if (client.topics.peek().length >= LIMITS.topics) {
    throw new Problem('tooLarge', `A workspace has at most ${LIMITS.topics} topics. Delete some.`)
  }
  const runner = pickRunner(client, wanted)
  if (runner.online) draft.agent = (await client.query(runner.id, 'checkDraft', draft)).agent
  signal?.throwIfAborted()
  const topic = client.openTopic({ id: newId(), runner: runner.id })
  try {
    const sent = topic.send({ type: 'create', draft })
    await topic.unlessTakenBack(sent.id, savedOrRefused(topic, sent), signal)
    const listed = (): Promise<TopicInfo> =>
      client.until(() => {
        const info = client.topics.value.find(({ id }) => id === topic.id)
        const isPlaced =
          (draft.worktree ? info?.worktree : info?.dir) !== undefined &&
          info?.ownImage === topic.head.value.card?.ownImage
        return (isPlaced || !client.isRunnerOnline(runner.id)) && info
      })
    // The card can be listed while the runner is still setting the directory up.
    const offline = listed().then(() => client.until(() => !client.isRunnerOnline(runner.id)))
    const created = Promise.race([sent.settled, offline]).then(listed)
    return await unlessAborted(created, signal)
  } finally {
    client.closeTopic(topic)
  }
}

/** A full relay may stay so for days, and a topic that appeared then would be a surprise. */
async function savedOrRefused(topic: TopicClient, sent: Sent): Promise<void> {
  const refusal = await Promise.race([sent.accepted, topic.until(() => topic.delay.value)])
  if (!refusal) return
  // If the relay cannot be told now, the outbox tells it later.
  await topic.withdraw(sent.id).catch(() => {})
  throw new Problem(refusal.code, `No topic was created. ${refusal.message}`)
}

function pickRunner(client: RelayClient, id: string | undefined): RunnerInfo {
  const runners = client.runners.peek().filter((runner) => id === undefined || runner.id === id)
  const own = runners.find((runner) => runner.online && runner.id === client.device.id)
  const runner = own ?? runners[0]
  if (runner) return runner
  throw new Problem('notFound', 'No runner has connected yet. Start one with `pharo-relay up`.')
}
