import './composer.css'
import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import { useOpenTopic } from '../topic/open-topic.ts'
import { IconButton } from '../ui/button.tsx'
import { attempt } from '../ui/toast.tsx'
import { useReply } from './use-reply.ts'

/** Safari ends a composition before the keydown of its Enter, which then has only this code. */
const IME_KEY_CODE = 229

/** A touch keyboard has no Shift+Enter, so there Enter makes a line and the button sends. */
const isTouch = (): boolean => matchMedia('(pointer: coarse)').matches

export function Composer(): VNode {
  const { topic, draft } = useOpenTopic()
  const { answering, beginTyping, send } = useReply()
  const input = useRef<HTMLTextAreaElement>(null)
  const text = draft.text.value
  const running = topic.head.value.card?.turn !== undefined
  const blank = text.trim() === ''
  const idlePlaceholder = running ? 'Queue the next prompt' : 'Message the agent'

  useEffect(() => {
    if (!isTouch()) input.current?.focus()
  }, [])
  useLayoutEffect(() => fitHeight(input.current), [text])

  function submit(event: Event): void {
    event.preventDefault()
    if (draft.text.peek().trim() !== '') void attempt(send)
    input.current?.focus()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || event.keyCode === IME_KEY_CODE) return
    if (event.metaKey || event.ctrlKey || !(event.shiftKey || isTouch())) submit(event)
  }

  return (
    <form class="composer" onSubmit={submit}>
      <p id="composer-hint" class="composer-hint truncate" aria-live="polite">
        {answering && `“yes” or “no” answers: ${answering.title}`}
      </p>
      <div class="composer-row">
        <textarea
          ref={input}
          rows={1}
          aria-label="Message"
          aria-describedby="composer-hint"
          placeholder={answering ? 'Answer, or write a prompt' : idlePlaceholder}
          value={text}
          onBeforeInput={({ currentTarget: { selectionStart, selectionEnd, value } }) => {
            if (selectionEnd - selectionStart === value.length) beginTyping()
          }}
          onInput={(event) => draft.set(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {running && (
          <IconButton
            variant="secondary"
            icon="stop"
            label="Stop"
            onClick={() => attempt(() => topic.cancel().settled)}
          />
        )}
        <IconButton type="submit" variant="primary" icon="up" label="Send" disabled={blank} />
      </div>
    </form>
  )
}

function fitHeight(input: HTMLTextAreaElement | null): void {
  const row = input?.parentElement
  if (!input || !row) return
  // Holding the row's height keeps the transcript from scrolling while the text is measured.
  row.style.minHeight = `${row.offsetHeight}px`
  input.style.height = 'auto'
  input.style.height = `${input.scrollHeight}px`
  row.style.minHeight = ''
}
