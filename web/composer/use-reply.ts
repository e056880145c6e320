import { useSignal } from '@preact/signals'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import type { Approval } from '../../shared/protocol/entries.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { parseTypedAnswer } from '../../shared/transcript/answers.ts'
import type { DraftFiles } from '../attachments/draft-files.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { AnswerTarget } from './answer-target.ts'

interface Reply {
  /** The approval that a typed "yes" or "no" would answer. */
  readonly answering: Approval | undefined
  /** Whether the last text was sent as a prompt although an approval can still be answered. */
  readonly missed: boolean
  beginTyping(): void
  /** Throws, and keeps the draft, if it cannot be sent. */
  send(): void
  /** Stops the turn under way, and sends the draft as the next prompt. */
  sendNow(): void
}

export function useReply(files: DraftFiles): Reply {
  const open = useOpenTopic()
  const { topic, draft } = open
  const target = useMemo(() => new AnswerTarget(), [])
  // A typed "no" could be meant as the answer to a question, so it must not decline one.
  const shown = open.answerable.value.find(({ question }) => !question)
  useLayoutEffect(() => target.show(shown, performance.now()), [target, shown])
  const passedOver = useSignal<string | undefined>(undefined)
  const stillOpen = (): Approval | undefined =>
    open.answerable.peek().find(({ id }) => id === target.meant?.id)

  function send(): void {
    const text = draft.text.peek()
    const approval = stillOpen()
    if (target.meant && !approval && parseTypedAnswer(text)) {
      target.forget()
      const message =
        'The approval that you were answering has closed, so nothing was sent. Send again to make this a prompt.'
      throw new Problem('conflict', message)
    }
    const { answer } = topic.reply(text, approval, files.ready())
    if (answer && approval) void open.trackAnswer(approval.id, answer)
    passedOver.value = answer ? undefined : open.answerable.peek()[0]?.id
    clear()
  }

  function sendNow(): void {
    topic.prompt(draft.text.peek(), { attachments: files.ready(), now: true })
    clear()
  }

  function clear(): void {
    target.forget()
    draft.set('')
    files.clear()
    open.following.value = true
  }

  return {
    answering: draft.text.value === '' ? shown : stillOpen(),
    missed: open.answerable.value.some(({ id }) => id === passedOver.value),
    beginTyping: () => target.beginTyping(performance.now(), (id) => open.wasAnsweredHere(id)),
    send,
    sendNow,
  }
}
