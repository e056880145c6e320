import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Button, IconButton } from '../../ui/button.tsx'
import { type Anchor, isAt, useComments } from './review-state.ts'

/** A line's comment, or the field to write it in. Renders nothing if there is neither. */
export function CommentBox({ anchor }: { anchor: Anchor }): VNode | null {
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
