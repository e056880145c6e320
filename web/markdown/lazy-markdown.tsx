import { lazy } from '../ui/lazy.tsx'

export const LazyMarkdown = lazy<{ text: string; streaming: boolean }>(
  async () => (await import('./markdown.tsx')).Markdown,
  ({ text }) => <p class="plain-text">{text}</p>,
)
