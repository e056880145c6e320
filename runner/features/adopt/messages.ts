import { newId } from '../../../shared/crypto/secrets.ts'
import { headOf } from '../../../shared/support/text.ts'
import { fromImageText } from '../../image/line-ends.ts'
import type { Recorder } from '../../topics/channel/recorder.ts'
import { NOTICE_CHARS } from '../../topics/notices.ts'
import type { Message } from './read.ts'

/** Writes messages whole, each with its own time. They make no turn, so nobody is notified. */
export function writeMessages(recorder: Recorder, messages: readonly Message[]): void {
  const by = { id: newId(), name: 'pharo-agentic-browser' }
  for (const message of messages) {
    const { kind, seconds } = message
    const text = fromImageText(kind === 'approval' ? describeApproval(message) : message.text)
    const nextPosition = (): ReturnType<Recorder['position']> => ({
      ...recorder.position(),
      ...(seconds && { at: seconds * 1000 }),
    })
    if (text.trim() === '') continue
    // An agent's message is one item in several segments. Any other takes an item for each piece.
    const shared = kind === 'ai' || kind === 'thought' ? nextPosition() : undefined
    for (const { offset, piece } of piecesOf(text)) {
      if (shared) {
        const end = offset + piece.length === text.length || undefined
        const segment = { ...shared, offset, text: piece, end }
        recorder.write({ kind: kind === 'ai' ? 'agent' : 'thought', ...segment })
      } else if (kind === 'human') {
        recorder.write({ kind, ...nextPosition(), turn: newId(), text: piece, by })
      } else {
        recorder.write({ kind: 'system', ...nextPosition(), level: 'info', text: piece })
      }
      recorder.flushIfFull()
    }
  }
}

/** An old question is only told of, since nothing waits for its answer here. */
function describeApproval({ text, answer }: Message): string {
  return `Asked: ${text}\n${answer ? `Answer: ${answer}` : 'It got no answer.'}`
}

function* piecesOf(text: string): Generator<{ offset: number; piece: string }> {
  for (let offset = 0; offset < text.length; ) {
    const piece = headOf(text.slice(offset), NOTICE_CHARS)
    yield { offset, piece }
    offset += piece.length
  }
}
