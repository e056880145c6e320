import type { VNode } from 'preact'
import { type TopicInfo, withOwnCard } from '../../shared/client/workspace/workspace-view.ts'
import { ImageButton } from '../image/image-button.tsx'
import { lazyMenu } from '../palette/lazy-menu.tsx'
import { useOpenTopic } from '../state/open-topic.ts'
import { paths, returnTo } from '../state/router.ts'
import { useAgentLabel } from '../status/agent-label.ts'
import { TopicStatus } from '../status/topic-status.tsx'
import { IconButton } from '../ui/button.tsx'

const TopicMenu = lazyMenu(async () => (await import('./topic-menu.tsx')).loadTopicMenu())

export function TopicHeader({ info, panelOpen }: { info: TopicInfo; panelOpen: boolean }): VNode {
  const card = withOwnCard(info, useOpenTopic().topic.head.value.card)
  const agent = useAgentLabel(info)
  const runPath = card.partOf && paths.run(card.partOf.run)
  return (
    <header class="bar">
      {runPath ? (
        <IconButton
          data-harmless
          icon="back"
          label="Back to its run"
          onClick={() => returnTo(runPath)}
        />
      ) : (
        <IconButton
          class="narrow-only"
          data-harmless
          icon="back"
          label="All topics"
          onClick={() => returnTo(paths.home)}
        />
      )}
      <div class="bar-heading">
        <h1 class="bar-title truncate">{card.title}</h1>
        <p class="meta">
          <span class="status-label" role="status">
            <TopicStatus topic={card} />
          </span>
          <span class="truncate" title={card.dir}>
            {[agent, card.ownImage ? 'own image' : card.image, ...card.packages]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </p>
      </div>
      <ImageButton panelOpen={panelOpen} />
      <TopicMenu icon="more" label="Topic actions" info={card} />
    </header>
  )
}
