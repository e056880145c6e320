import { controlNow } from '../../client/control-now.ts'
import { createTopic } from '../../client/create-topic.ts'
import type { NewTopic, RelayClient } from '../../client/relay-client.ts'
import type { Sent } from '../../client/topic/command-sender.ts'
import { newPrompt } from '../../client/topic/pending.ts'
import type { TopicInfo } from '../../client/workspace/workspace-view.ts'
import { messageOf, Problem } from '../../protocol/problem.ts'
import { titleFrom } from './title.ts'

export interface StartOptions extends Omit<NewTopic, 'title' | 'autoTitle'> {
  /** By default it comes from the first prompt, and then from the agent. */
  readonly title?: string
  /** An id or a name that the agent offers. These two need the runner online. */
  readonly model?: string
  readonly mode?: string
  readonly prompt?: string
}

export interface Started {
  readonly info: TopicInfo
  /** The first prompt, if there was one. */
  readonly sent?: Sent
}

/**
 * Creates a topic, chooses its model and mode, and sends its first prompt. If one of these fails
 * the topic is deleted, so that the prompt never runs in a mode that was not asked for.
 */
export async function startTopic(
  client: RelayClient,
  { title, model, mode, prompt, ...fields }: StartOptions,
  signal?: AbortSignal,
): Promise<Started> {
  const action = prompt === undefined ? undefined : newPrompt(prompt)
  const naming = title ? { title } : { title: titleFrom(prompt ?? ''), autoTitle: true }
  const info = await createTopic(client, { ...fields, ...naming }, signal)
  const topic = client.openTopic(info)
  try {
    // The model goes first, since the modes on offer can depend on it.
    if (model) await controlNow(client, topic, 'pick', { picker: 'model', choice: model }, signal)
    if (mode) await controlNow(client, topic, 'pick', { picker: 'mode', choice: mode }, signal)
    const sent = action && topic.send(action)
    // The prompt's outcome arrives over the topic's socket.
    void Promise.allSettled([sent?.settled]).then(() => client.closeTopic(topic))
    return { info, sent }
  } catch (error) {
    client.closeTopic(topic)
    await client.deleteTopic(info.id).catch((cause) => {
      const left = 'The topic was created without its prompt. Delete it, or finish setting it up.'
      throw new Problem('failed', `${messageOf(error)} ${left}`, { cause })
    })
    throw error
  }
}
