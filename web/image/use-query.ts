import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries.ts'
import { useClient } from '../app/session.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { useImage } from './image-state.ts'

export interface Answer<T> {
  readonly value?: T
  readonly error?: string
}

/**
 * Asks the topic's runner, and again when it or the image comes back or `revision` changes. The
 * last answer to the same question stays until the next arrives.
 */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
  revision?: unknown,
): Answer<QueryResult<Name>> {
  const client = useClient()
  const { runner } = useOpenTopic().topic
  const { condition, status, runnerBlocker } = useImage()
  const question = JSON.stringify([name, params])
  const last = useSignal<Answer<QueryResult<Name>> & { question?: string }>({})

  useEffect(() => {
    if (runnerBlocker) return undefined
    let wanted = true
    const keep = (answer: Answer<QueryResult<Name>>): void => {
      if (wanted) last.value = { ...answer, question }
    }
    client.query(runner, name, params).then(
      (value) => keep({ value }),
      (error) => keep({ error: messageOf(error) }),
    )
    return () => {
      wanted = false
    }
  }, [client, question, revision, condition, status?.launch])

  return last.value.question === question ? last.value : {}
}
