import { useEffect, useRef } from 'preact/hooks'
import { useOpenTopic } from '../topic/open-topic.ts'
import { useRunner } from './image-state.ts'

/** Puts in the draft what "Ask agent" picks in the System Browser while this topic is open. */
export function useAsked(): void {
  const { draft } = useOpenTopic()
  const asked = useRunner()?.asked
  const seen = useRef(asked?.id)
  useEffect(() => {
    if (!asked || asked.id === seen.current) return
    seen.current = asked.id
    draft.insertWord(asked.mention)
  }, [draft, asked?.id])
}
