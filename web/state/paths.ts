import { hiddenTopicId, RUN } from '../../shared/protocol/kinds.ts'

/** The app's addresses. The service worker uses them too, so nothing here may touch the page. */
export const paths = {
  home: '/',
  newTopic: '/new',
  runs: '/runs',
  /** The address of the run's hidden topic, which is where its notification leads. */
  run: (id: string): string => paths.topic(hiddenTopicId(RUN, id)),
  topic: (id: string): string => `/topics/${id}`,
  panel: (topic: string, tab: string): string => `/topics/${topic}/${tab}`,
}
