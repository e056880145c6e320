import './goal.css'
import type { VNode } from 'preact'
import { LazyMarkdown } from '../../markdown/lazy-markdown.tsx'
import { Icon } from '../../ui/icon.tsx'

/** The transcript's record of an achieved goal: a headline, and then the agent's result. */
export function GoalResult({ text }: { text: string }): VNode {
  const [headline, ...result] = text.split('\n')
  return (
    <div class="card goal-result">
      <p data-tone="success">
        <Icon name="done" size={16} />
        {headline}
      </p>
      {result.length > 0 && <LazyMarkdown text={result.join('\n')} streaming={false} />}
    </div>
  )
}
