import { paths, returnTo } from '../app/router.ts'
import { useOpenTopic } from '../topic/open-topic.ts'

/** As in topic.css. */
const COVERS_CHAT = '(width < 800px)'

/** Puts a word in the composer, and closes the panel where that hides it. */
export function useAddToMessage(): (word: string) => void {
  const { topic, draft } = useOpenTopic()
  return (word) => {
    draft.insertWord(word)
    if (matchMedia(COVERS_CHAT).matches) returnTo(paths.topic(topic.id))
  }
}
