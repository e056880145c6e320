import './panel.css'
import type { FunctionComponent, VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import { ImageLabel } from '../image/image-button.tsx'
import { ImageNotice } from '../image/image-notice.tsx'
import { useImage } from '../image/image-state.ts'
import type { Tab } from '../slots/feature.ts'
import { TABS } from '../slots/tabs.ts'
import { lastTab } from '../state/last-tab.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { navigate, paths, returnTo } from '../state/router.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon } from '../ui/icon.tsx'
import { Notice } from '../ui/notice.tsx'

/** A topic's tools: beside the chat on a wide screen, and over it on a narrow one. */
export function Panel({ tab }: { tab: Tab & { Content: FunctionComponent } }): VNode {
  const { topic, unanswered, following } = useOpenTopic()
  const { status } = useImage()
  const close = (): void => returnTo(paths.topic(topic.id))
  const showQuestion = (): void => {
    following.value = true
    close()
  }
  const [question] = unanswered.value
  useEffect(() => {
    lastTab.value = tab.name
  }, [tab])
  return (
    <section class="panel" aria-label="Pharo image">
      <div class="bar">
        <div class="bar-heading">
          <h1 class="bar-title truncate" title={status?.path}>
            {status?.path?.split(/[\\/]/).at(-1) ?? 'Pharo image'}
          </h1>
          <p class="meta">
            <ImageLabel />
            <span class="truncate">{status?.version}</span>
          </p>
        </div>
        <IconButton icon="close" label="Close the panel" onClick={close} />
      </div>
      <TabList current={tab.name} />
      {!tab.imageless && (
        <div class="panel-notices">
          <ImageNotice />
          {status?.packageProblem && <PackageProblem problem={status.packageProblem} />}
        </div>
      )}
      {question && (
        <div class="panel-notices narrow-only">
          <Notice tone="warning" action={<Button onClick={showQuestion}>Answer</Button>}>
            {`Needs your approval: ${question.title}`}
          </Notice>
        </div>
      )}
      <div class="panel-body" role="tabpanel" aria-label={tab.label}>
        <tab.Content />
      </div>
    </section>
  )
}

function TabList({ current }: { current: string }): VNode {
  const { id } = useOpenTopic().topic
  const selected = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => selected.current?.focus(), [current])
  // Tabs share one entry of the history, so that going back closes the panel.
  const select = (tab: Tab): void => navigate(paths.panel(id, tab.name), { replace: true })

  function onKeyDown({ key }: KeyboardEvent): void {
    const at = TABS.findIndex(({ name }) => name === current)
    const next = { ArrowRight: (at + 1) % TABS.length, ArrowLeft: at - 1, Home: 0, End: -1 }[key]
    const tab = next === undefined ? undefined : TABS.at(next)
    if (tab) select(tab)
  }

  return (
    <div class="tabs" role="tablist" aria-label="Tools" onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          key={tab.name}
          ref={tab.name === current ? selected : undefined}
          type="button"
          role="tab"
          aria-selected={tab.name === current}
          tabIndex={tab.name === current ? 0 : -1}
          onClick={() => select(tab)}
        >
          {tab.label}
        </button>
      ))}
    </div>
  )
}

function PackageProblem({ problem }: { problem: string }): VNode {
  const summary = (
    <>
      <Icon name="info" size={16} />
      <span class="truncate">Our Smalltalk package is not loaded</span>
    </>
  )
  return (
    <Disclosure class="aside" summary={summary}>
      <p class="hint">{problem}</p>
    </Disclosure>
  )
}
