import { effect, untracked } from '@preact/signals-core'
import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicAddress, TopicClient } from '../../client/topic/topic-client.ts'
import { Problem, parseOrRefuse } from '../../protocol/problem.ts'
import { parseJson } from '../../support/text.ts'
import { type Item, isFinal } from '../../transcript/items.ts'
import type { ViewRequest } from './objects.ts'
import { type InputPage, type InputPoint, ModelRequest } from './schema.ts'

/** Far more than any model takes, and little enough for a phone to hold. */
const INPUT_CHARS = 64 * 1024 * 1024

/** The whole of a request to the topic's model, however many pages it takes. */
export async function readModelInput(
  client: Pick<RelayClient, 'query'>,
  { id: topic, runner }: TopicAddress,
  point: InputPoint,
): Promise<ModelRequest> {
  let json = ''
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const page: InputPage = await client.query(runner, 'modelInput', { topic, point, offset })
    json += page.json
    if (json.length > INPUT_CHARS || (page.json === '' && page.next !== undefined)) {
      throw new Problem('failed', "The agent's model input does not end. Update the agent.")
    }
    offset = page.next
  }
  return parseOrRefuse(ModelRequest, parseJson(json), "the agent's model input")
}

/**
 * Calls `show` with the browse and inspect requests of evaluations that finish from now on, each
 * once. Returns a function that stops it.
 */
export function followRequests(
  topic: Pick<TopicClient, 'items' | 'ready'>,
  show: (requests: ViewRequest[]) => void,
): () => void {
  const stopping = new AbortController()
  function start(): void {
    if (stopping.signal.aborted) return
    const known = topic.items.peek()
    const oldest = known[0]?.item ?? 0
    const seen = new Set(finishedEvaluations(known).map(({ item }) => item))
    const stop = effect(() => {
      // What is older than the first page comes from scrolling back.
      const fresh = finishedEvaluations(topic.items.value).filter(
        ({ item }) => item >= oldest && !seen.has(item),
      )
      for (const { item } of fresh) seen.add(item)
      const requests = fresh.flatMap((each) => each.requests)
      if (requests.length > 0) untracked(() => show(requests))
    })
    stopping.signal.addEventListener('abort', stop)
  }
  topic.ready(stopping.signal).then(start, () => {})
  return () => stopping.abort()
}

function finishedEvaluations(items: readonly Item[]): { item: number; requests: ViewRequest[] }[] {
  return items.flatMap((each) =>
    each.kind === 'tool' && each.evaluation && isFinal(each)
      ? [{ item: each.item, requests: each.evaluation.requests }]
      : [],
  )
}
