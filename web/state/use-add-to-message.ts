import { useOpenTopic } from './open-topic.ts'
import { isNarrow, paths, returnTo } from './router.ts'

/**
 * Puts a word in the composer. On a narrow screen it closes the panel, which hides the composer.
 */
export function useAddToMessage(): (word: string) => void {
  const { topic, draft } = useOpenTopic()
  return (word) => {
    draft.insertWord(word)
    if (isNarrow()) returnTo(paths.topic(topic.id))
  }
}
