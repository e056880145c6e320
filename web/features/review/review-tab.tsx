import './review.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { placeOf } from '../../../shared/features/review/comments.ts'
import type { Review } from '../../../shared/features/review/schema.ts'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { paths, returnTo } from '../../state/router.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { count } from '../../ui/count.ts'
import { Disclosure } from '../../ui/disclosure.tsx'
import { EmptyState } from '../../ui/empty-state.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { attempt } from '../../ui/toast.tsx'
import { GitSection } from '../git/index.tsx'
import { FileCard } from './file-card.tsx'
import { useComments } from './review-state.ts'
import { WorktreeRow } from './worktree-row.tsx'

/** With more files than this, each is fetched only when it is opened. */
const OPEN_UP_TO = 5

export function ReviewTab(): VNode {
  const { topic } = useOpenTopic()
  const refreshes = useSignal(0)
  const { dir, turn } = topic.head.value.card ?? {}
  const revision = [dir, turn, refreshes.value, useRevision('files')].join()
  const answer = useQuery('review', { topic: topic.id }, revision)
  const blocker = useRunnerBlocker(topic.runner)
  const lack = answer.value
    ? 'These changes may be out of date.'
    : 'The changes are read from the runner, so none can be shown.'
  const comments = useComments()
  useEffect(() => comments.follow(), [comments])
  return (
    <>
      <div class="panel-section panel-scroll">
        {blocker && <Notice tone="warning" role="status">{`${lack} ${blocker}`}</Notice>}
        <GitSection revision={revision} refreshes={refreshes.value} />
        {answer.value?.caveat && <Notice tone="warning">{answer.value.caveat}</Notice>}
        <Answered answer={answer}>{(review) => <Files review={review} />}</Answered>
        <PendingComments />
        <WorktreeRow
          inRepository={answer.value?.commit !== undefined}
          onMerged={() => refreshes.value++}
        />
      </div>
      <div class="panel-actions">
        <SendButton />
        <IconButton
          icon="refresh"
          label="Look again"
          disabled={blocker !== undefined}
          onClick={() => refreshes.value++}
        />
      </div>
    </>
  )
}

function Files({ review: { files, more, commit, dir } }: { review: Review }): VNode {
  const since = commit ? `commit ${commit.slice(0, 7)}` : 'the topic got its directory'
  if (files.length === 0) {
    return (
      <EmptyState icon="done" title="No changes">
        No file has changed since {since}. Ask the agent for a change, then comment on it here.
      </EmptyState>
    )
  }
  return (
    <>
      <p class="hint">
        {count(files.length, 'file')} changed since {since}. Tap a line to comment.
      </p>
      <ShowMore items={files} atFirst={50}>
        {(file) => <FileCard key={dir + file.path} file={file} open={files.length <= OPEN_UP_TO} />}
      </ShowMore>
      {more > 0 && <p class="hint">Up to {count(more, 'more file')} not listed.</p>}
    </>
  )
}

function SendButton(): VNode {
  const { topic, following } = useOpenTopic()
  const comments = useComments()
  const { length } = comments.written.value
  async function send(): Promise<void> {
    comments.send()
    following.value = true
    returnTo(paths.topic(topic.id))
  }
  return (
    <Button variant="primary" disabled={length === 0} onClick={() => attempt(send)}>
      Send {length === 0 ? 'comments' : count(length, 'comment')}
    </Button>
  )
}

/** Every comment that will be sent, including those whose lines have changed since. */
function PendingComments(): VNode | null {
  const comments = useComments()
  const written = comments.written.value
  if (written.length === 0) return null
  const summary = <span class="review-path">{count(written.length, 'comment')} to send</span>
  return (
    <Disclosure class="card" summary={summary}>
      {written.map((comment) => (
        <div key={placeOf(comment) + comment.code} class="review-comment">
          <p class="review-path plain-text">
            <small>{placeOf(comment)}</small>
            {comment.text}
          </p>
          <IconButton
            icon="close"
            label="Delete comment"
            onClick={() => comments.write(comment, '')}
          />
        </div>
      ))}
    </Disclosure>
  )
}
