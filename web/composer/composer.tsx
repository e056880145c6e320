import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { AttachButtons } from '../attachments/attach-buttons.tsx'
import { LazyDraftChips } from '../attachments/lazy.tsx'
import { useDraftFiles } from '../attachments/use-draft-files.ts'
import { commandSource } from '../completion/command-source.ts'
import { useCompletion } from '../completion/use-completion.tsx'
import { mentionSource } from '../image/mention-source.ts'
import { useAskAgent } from '../image/use-ask-agent.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'
import { isTouch } from '../ui/pointer.ts'
import { attempt } from '../ui/toast.tsx'
import { GoalAchieved } from './goal-achieved.tsx'
import { Recogniser } from './speech.ts'
import { useReply } from './use-reply.ts'
import { wordDropTarget } from './word-drag.ts'

/** Safari ends a composition before the keydown of its Enter, which then has only this code. */
const IME_KEY_CODE = 229

const Dictation = lazy(
  async () => (await import('./dictation.tsx')).Dictation,
  () => null,
)

export function Composer(): VNode {
  const status = useOpenTopic().topic.head.value.card?.status
  return status === 'goalAchieved' ? <GoalAchieved /> : <MessageBox />
}

function MessageBox(): VNode {
  const { topic, draft } = useOpenTopic()
  const { files, add, onPaste } = useDraftFiles()
  const { answering, missed, beginTyping, send, sendNow } = useReply(files)
  const input = useRef<HTMLTextAreaElement>(null)
  const client = useClient()
  const sources = useMemo(
    () => [commandSource(client, topic), mentionSource(client, topic)],
    [client, topic],
  )
  const completion = useCompletion(sources, (...edit) => draft.replace(...edit))
  const placed = draft.placed.value
  const text = draft.text.value
  const turn = topic.head.value.card?.turn
  const running = turn !== undefined
  const blank = text.trim() === ''
  const idlePlaceholder = running ? 'Queue a prompt' : 'Message the agent'

  useAskAgent()
  useEffect(() => {
    input.current?.setSelectionRange(text.length, text.length)
    if (!isTouch()) input.current?.focus()
  }, [])
  useEffect(() => {
    const refit = (): void => fitHeight(input.current)
    addEventListener('resize', refit)
    return () => removeEventListener('resize', refit)
  }, [])
  // The field gets narrower while the Stop button shows, so its height may change.
  useLayoutEffect(() => fitHeight(input.current), [text, running])
  useLayoutEffect(() => {
    if (!placed) return
    if (!isTouch()) input.current?.focus()
    input.current?.setSelectionRange(placed.caret, placed.caret)
  }, [placed])

  function submit(event: Event): void {
    event.preventDefault()
    completion.close()
    if (draft.text.peek().trim() !== '') void attempt(send)
    input.current?.focus()
  }

  function noteCaret(): void {
    draft.caret = input.current?.selectionEnd ?? draft.caret
  }

  function leaveWord(): void {
    noteCaret()
    completion.close()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return
    if (completion.takesKey(event) || event.key !== 'Enter') return
    // A touch keyboard has no Shift+Enter, so there Enter makes a line and the button sends.
    if (event.metaKey || event.ctrlKey || !(event.shiftKey || isTouch())) submit(event)
  }

  return (
    <form class="composer" onSubmit={submit} {...wordDropTarget(draft)}>
      {completion.popup}
      <p class="composer-hint" aria-live="polite">
        {missed && 'That was sent as a prompt, not as an answer. The approval is still open.'}
      </p>
      <p id="composer-hint" class="composer-hint truncate" aria-live="polite">
        {answering && `“yes” or “no” answers: ${answering.title}`}
      </p>
      {files.named.value.length > 0 && <LazyDraftChips files={files} />}
      <div class="composer-row">
        <AttachButtons camera={isTouch() && blank && !running} onFiles={add} />
        <textarea
          {...completion.attributes}
          ref={input}
          rows={1}
          aria-label="Message"
          aria-describedby="composer-hint"
          placeholder={answering ? 'Answer or prompt' : idlePlaceholder}
          value={text}
          onBeforeInput={({ currentTarget: { selectionStart, selectionEnd, value } }) => {
            if (selectionEnd - selectionStart === value.length) beginTyping()
          }}
          onInput={({ currentTarget }) => {
            draft.set(currentTarget.value)
            if (!running) client.typing(topic.runner, { topic: topic.id })
            noteCaret()
            completion.update(currentTarget)
          }}
          onPaste={onPaste}
          onClick={leaveWord}
          onBlur={leaveWord}
          onKeyUp={noteCaret}
          onKeyDown={onKeyDown}
        />
        {running && (
          <IconButton
            key={turn}
            variant="secondary"
            icon="stop"
            label="Stop"
            onClick={() => attempt(() => topic.cancel().settled)}
          />
        )}
        {Recogniser && <Dictation draft={draft} />}
        <IconButton type="submit" variant="primary" icon="up" label="Send" disabled={blank} />
      </div>
      {running && !blank && (
        <Button key={turn} class="composer-now" variant="quiet" onClick={() => attempt(sendNow)}>
          Stop and send
        </Button>
      )}
    </form>
  )
}

function fitHeight(input: HTMLTextAreaElement | null): void {
  const row = input?.parentElement
  if (!input || !row || CSS.supports('field-sizing', 'content')) return
  // Holding the row's height keeps the transcript from scrolling while the text is measured.
  row.style.minHeight = `${row.offsetHeight}px`
  input.style.height = 'auto'
  input.style.height = `${input.scrollHeight}px`
  row.style.minHeight = ''
}
