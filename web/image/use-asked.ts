import { useEffect, useRef } from 'preact/hooks'
import { useOpenTopic } from '../state/open-topic.ts'
import { useRunner } from './image-state.ts'

/** Puts in the draft what "Ask agent" picks in the System Browser while this topic is open. */
export function useAsked(): void {
  const { draft } = useOpenTopic()
  const { asked, online } = useRunner() ?? {}
  const seen = useRef<{ id?: string }>(undefined)
  useEffect(() => {
    // An offline card may be the cache's, next to which an old request would look new.
    if (!online) return
    if (asked && seen.current && seen.current.id !== asked.id) draft.insertWord(asked.mention)
    seen.current = { id: asked?.id }
  }, [draft, online, asked?.id])
}
