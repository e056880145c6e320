import { Fragment, type VNode } from 'preact'
import { describeEnding } from '../../shared/transcript/describe.ts'
import {
  type Item,
  type ItemOf,
  isInToolRow,
  type TextItem,
} from '../../shared/transcript/items.ts'
import { ClosedApproval } from '../approvals/closed-approval.tsx'
import { LazySentFiles } from '../attachments/lazy.tsx'
import { LazyMarkdown } from '../markdown/lazy-markdown.tsx'
import { loadedFeatures } from '../slots/loaded-features.ts'
import { useClient } from '../state/session.ts'
import { ToolCard } from '../tools/tool-card.tsx'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon } from '../ui/icon.tsx'
import { Notice } from '../ui/notice.tsx'
import { PromptBubble } from './prompt-bubble.tsx'
import { durationOf, timeOf } from './times.ts'

const LEVEL_TONES = { info: 'muted', warning: 'warning', error: 'danger' } as const

/** Open approvals are drawn from the head instead, since their entry may not be loaded yet. */
export function isDisplayed(item: Item): boolean {
  return item.kind !== 'approval' || (item.verdict !== undefined && !isInToolRow(item))
}

export function ItemView({ item }: { item: Item }): VNode {
  const features = loadedFeatures.value
  const card = features.map((feature) => feature.card?.(item)).find(Boolean)
  return (
    <>
      {card ?? coreView(item)}
      {features.flatMap(({ footer }, index) =>
        footer ? <Fragment key={index}>{footer(item)}</Fragment> : [],
      )}
    </>
  )
}

function coreView(item: Item): VNode | null {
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
    case 'system':
      return <Notice tone={LEVEL_TONES[item.level]}>{item.text}</Notice>
    case 'turnEnd':
      return <TurnEnd end={item} />
    default:
      return null
  }
}

function TurnEnd({ end: { reason, detail, at, tookMs } }: { end: ItemOf<'turnEnd'> }): VNode {
  const tone = reason === 'failed' ? 'danger' : 'warning'
  return (
    <>
      {reason !== 'done' && (
        <Notice tone={reason === 'cancelled' ? 'muted' : tone}>
          {describeEnding(reason, detail)}
        </Notice>
      )}
      <p class="item-time">
        {timeOf(at)}
        {tookMs !== undefined && ` · took ${durationOf(tookMs)}`}
      </p>
    </>
  )
}

function HumanMessage({ item: { text, attachments, by, at } }: { item: ItemOf<'human'> }): VNode {
  const mine = by?.id === useClient().device.id
  return (
    <div class="prompt">
      <span class={mine ? 'visually-hidden' : 'prompt-note'}>{by?.name ?? 'Runner'}</span>
      <PromptBubble text={text} title={new Date(at).toLocaleString()} />
      {attachments && <LazySentFiles attachments={attachments} />}
      <p class="item-time">{timeOf(at)}</p>
    </div>
  )
}

function AgentText({ item: { text, open, partial } }: { item: TextItem }): VNode {
  return <LazyMarkdown text={partial ? `…${text}` : text} streaming={open} />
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
