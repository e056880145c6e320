import type { VNode } from 'preact'
import { placeOf } from '../../../shared/features/review/comments.ts'
import { IconButton } from '../../ui/button.tsx'
import { count } from '../../ui/count.ts'
import { Disclosure } from '../../ui/disclosure.tsx'
import { useComments } from './review-state.ts'

/** Every comment that will be sent, including those whose lines have changed since. */
export function PendingComments(): VNode | null {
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
