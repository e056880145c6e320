import { useSignal } from '@preact/signals'
import { useEffect, useMemo } from 'preact/hooks'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries.ts'
import { Serial } from '../../shared/support/serial.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { useImage } from './image-state.ts'

export interface QueryAnswer<T> {
  readonly value?: T
  readonly error?: string
  /** Whether the runner or the image has been unavailable since this answer. */
  readonly outdated?: boolean
}

/**
 * Asks the topic's runner, and again when it or the image comes back or `revision` changes. The
 * last answer to the same question stays until the next arrives. A query that `wakesImage` is held
 * back while the image is away, or an open tab would undo every stop.
 */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>,
  revision?: unknown,
  { wakesImage = false } = {},
): QueryAnswer<QueryResult<Name>> {
  const client = useClient()
  const { runner } = useOpenTopic().topic
  const { condition, status, runnerBlocker, imageBlocker } = useImage()
  const question = JSON.stringify([name, params])
  // One request at a time, so that revisions which outrun a slow image cannot pile requests up.
  const asking = useMemo(
    () => ({ requests: new Serial(), isCurrent: true }),
    [client, question, imageBlocker, status?.launch],
  )
  const last = useSignal<QueryAnswer<QueryResult<Name>> & { question?: string; asking?: object }>(
    {},
  )

  useEffect(
    () => () => {
      asking.isCurrent = false
    },
    [asking],
  )
  useEffect(() => {
    if (wakesImage ? imageBlocker : runnerBlocker) return undefined
    let isLatest = true
    void asking.requests.run(async () => {
      if (!isLatest) return
      const answer = await client.query(runner, name, params).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      )
      if (asking.isCurrent) last.value = { ...answer, question, asking }
    })
    return () => {
      isLatest = false
    }
  }, [asking, revision, condition])

  if (last.value.question !== question) return {}
  return { ...last.value, outdated: last.value.asking !== asking }
}
