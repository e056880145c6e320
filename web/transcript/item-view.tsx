import type { VNode } from 'preact'
import { forkObstacle } from '../../shared/features/fork/fork-points.ts'
import type { Head } from '../../shared/protocol/head.ts'
import type { Item, ItemOf, TextItem } from '../../shared/transcript/items.ts'
import { ClosedApproval } from '../approvals/closed-approval.tsx'
import { SentFiles } from '../attachments/lazy.tsx'
import { Markdown } from '../markdown/lazy-markdown.tsx'
import { useClient } from '../state/session.ts'
import { ToolCard } from '../tools/tool-card.tsx'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon } from '../ui/icon.tsx'
import { lazy } from '../ui/lazy.tsx'
import { Notice } from '../ui/notice.tsx'
import { PromptBubble } from './prompt-bubble.tsx'
import { TurnEnd } from './turn-end.tsx'

const ChangesCard = lazy(
  async () => (await import('../features/undo/changes-card.tsx')).ChangesCard,
  () => null,
)

const GoalResult = lazy(
  async () => (await import('../features/goals/goal-result.tsx')).GoalResult,
  () => null,
)

const LEVEL_TONES = { info: 'muted', warning: 'warning', error: 'danger' } as const

/** Open approvals come from the head instead, since their entry may be on a page not loaded. */
export function isDisplayed(item: Item, head: Head): boolean {
  if (item.kind === 'approval') return item.verdict !== undefined
  return item.kind !== 'turnEnd' || item.reason !== 'done' || !forkObstacle(head, item)
}

export function ItemView({ item }: { item: Item }): VNode | null {
  switch (item.kind) {
    case 'human':
      return <HumanMessage item={item} />
    case 'agent':
      return <AgentText item={item} />
    case 'thought':
      return <Thought item={item} />
    case 'tool':
      return <ToolCard tool={item} />
    case 'approval':
      return item.verdict ? (
        <ClosedApproval approval={item.approval} verdict={item.verdict} />
      ) : null
    case 'changes':
      return <ChangesCard changes={item} />
    case 'system':
      if (item.achieved) return <GoalResult text={item.text} />
      return <Notice tone={LEVEL_TONES[item.level]}>{item.text}</Notice>
    case 'turnEnd':
      return <TurnEnd end={item} />
  }
}

function HumanMessage({ item: { text, attachments, by, at } }: { item: ItemOf<'human'> }): VNode {
  const mine = by?.id === useClient().device.id
  return (
    <div class="prompt">
      <span class={mine ? 'visually-hidden' : 'prompt-note'}>{by?.name ?? 'Runner'}</span>
      <PromptBubble text={text} title={new Date(at).toLocaleString()} />
      {attachments && <SentFiles attachments={attachments} />}
    </div>
  )
}

function AgentText({ item: { text, open, partial } }: { item: TextItem }): VNode {
  return <Markdown text={partial ? `…${text}` : text} streaming={open} />
}

function Thought({ item }: { item: TextItem }): VNode {
  const summary = (
    <>
      <Icon name="spark" size={16} />
      {item.open ? 'Thinking…' : 'Thought'}
    </>
  )
  return (
    <Disclosure class="aside" summary={summary}>
      <AgentText item={item} />
    </Disclosure>
  )
}
