import './image.css'
import type { VNode } from 'preact'
import { lastTab } from '../state/last-tab.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { navigate, paths, returnTo } from '../state/router.ts'
import { Button } from '../ui/button.tsx'
import { Icon } from '../ui/icon.tsx'
import { labelOf, toneOf, useImageCondition } from './image-condition.ts'

export function ImageLabel(): VNode {
  const { condition } = useImageCondition()
  return (
    <span class="image-label">
      <span class="dot" data-tone={toneOf(condition)} />
      <span class="image-words">{labelOf(condition)}</span>
    </span>
  )
}

/** Shows the image's state, and opens or closes the panel. */
export function ImageButton({ panelOpen }: { panelOpen: boolean }): VNode {
  const { id } = useOpenTopic().topic
  const toggle = (): void =>
    panelOpen ? returnTo(paths.topic(id)) : navigate(paths.panel(id, lastTab.value))
  return (
    <Button
      class="image-button"
      variant="quiet"
      title="Browse, evaluate and sync"
      aria-expanded={panelOpen}
      onClick={toggle}
    >
      <ImageLabel />
      <Icon name="panel" />
    </Button>
  )
}
