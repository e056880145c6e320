/** The app's addresses. The service worker uses them too, so nothing here may touch the page. */
export const paths = {
  home: '/',
  newTopic: '/new',
  topic: (id: string): string => `/topics/${id}`,
  panel: (topic: string, tab: string): string => `/topics/${topic}/${tab}`,
}
