import '../../code/code.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { type DiffLine, diffLines } from '../../../shared/features/review/lines.ts'
import type { ChangedFile, FileDiff } from '../../../shared/features/review/schema.ts'
import { highlight } from '../../code/highlight.tsx'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { type Anchor, isAt, useComments } from './review-state.ts'

const LINES_AT_ONCE = 400
const SIGNS = { added: '+', removed: '−', same: ' ' }

export function FileCard({ file, open }: { file: ChangedFile; open: boolean }): VNode {
  const { path, change, from, added, removed, omitted } = file
  const nameAt = path.lastIndexOf('/') + 1
  const summary = (
    <>
      <span class="review-path">
        {path.slice(nameAt)}
        <small>{[change, path.slice(0, nameAt)].filter(Boolean).join(' · ')}</small>
      </span>
      {added > 0 && <span data-tone="success">+{added}</span>}
      {removed > 0 && <span data-tone="danger">−{removed}</span>}
    </>
  )
  return (
    <Disclosure class="card" summary={summary} openByDefault={open}>
      {from && <p class="review-note">Was {from}</p>}
      {omitted ? <p class="review-note">{omitted}</p> : <FileBody file={file} />}
    </Disclosure>
  )
}

function FileBody({ file: { path, version } }: { file: ChangedFile }): VNode {
  const answer = useQuery('reviewFile', { topic: useOpenTopic().topic.id, path }, version)
  return <Answered answer={answer}>{(diff) => <Lines diff={diff} />}</Answered>
}

function Lines({ diff: { path, hunks } }: { diff: FileDiff }): VNode {
  const lines = useMemo(() => diffLines(hunks), [hunks])
  const limit = useSignal(LINES_AT_ONCE)
  const hidden = lines.length - limit.value
  return (
    <div class="review-lines">
      {lines.slice(0, limit.value).map((line) => (
        <Line key={`${line.side}${line.line}`} path={path} shown={line} />
      ))}
      {hidden > 0 && (
        <Button variant="quiet" onClick={() => (limit.value += LINES_AT_ONCE)}>
          Show more ({hidden} left)
        </Button>
      )}
    </div>
  )
}

function Line({ path, shown }: { path: string; shown: DiffLine }): VNode {
  const { editing } = useComments()
  const { side, line, code, change, afterGap } = shown
  const anchor = { path, side, line, code }
  return (
    <>
      {afterGap && <hr />}
      <button
        type="button"
        class="diff-line review-line"
        data-change={change}
        title="Comment on this line"
        onClick={() => (editing.value = anchor)}
      >
        <span class="diff-sign">{line}</span>
        <span class="diff-sign">{SIGNS[change]}</span>
        <span>{highlight(code, path.split('.').at(-1) ?? '')}</span>
      </button>
      <CommentBox anchor={anchor} />
    </>
  )
}

/** A line's comment, or the field to write it in. Renders nothing if there is neither. */
function CommentBox({ anchor }: { anchor: Anchor }): VNode | null {
  const comments = useComments()
  const { editing } = comments
  const text = comments.all.value.find((comment) => isAt(comment, anchor))?.text ?? ''
  if (editing.value && isAt(editing.value, anchor)) return <Editor anchor={anchor} text={text} />
  if (text.trim() === '') return null
  return (
    <div class="review-comment">
      <p class="plain-text">{text}</p>
      <IconButton icon="edit" label="Edit comment" onClick={() => (editing.value = anchor)} />
      <IconButton icon="close" label="Delete comment" onClick={() => comments.write(anchor, '')} />
    </div>
  )
}

function Editor({ anchor, text }: { anchor: Anchor; text: string }): VNode {
  const comments = useComments()
  const field = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => field.current?.focus(), [])
  return (
    <div class="review-comment" data-editing>
      <textarea
        ref={field}
        class="field-control"
        rows={3}
        aria-label={`Comment on line ${anchor.line}`}
        placeholder="What should change here?"
        value={text}
        onInput={(event) => comments.write(anchor, event.currentTarget.value)}
      />
      <Button onClick={() => (comments.editing.value = undefined)}>Done</Button>
    </div>
  )
}
