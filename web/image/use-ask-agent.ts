import { useEffect, useRef } from 'preact/hooks'
import { useOpenTopic } from '../state/open-topic.ts'
import { useRunner } from './image-condition.ts'

/** Adds to the draft the code that the user picks with "Ask agent" in Pharo's System Browser. */
export function useAskAgent(): void {
  const { draft } = useOpenTopic()
  const { asked, online } = useRunner() ?? {}
  const seen = useRef<{ id?: string }>(undefined)
  useEffect(() => {
    // An offline runner's data may come from the cache, which would make an old request look new.
    if (!online) return
    if (asked && seen.current && seen.current.id !== asked.id) draft.insertWord(asked.mention)
    seen.current = { id: asked?.id }
  }, [draft, online, asked?.id])
}
