import type { EntryOf } from '../../shared/protocol/entries.ts'
import { headOf } from '../../shared/support/text.ts'
import type { Recorder } from './channel/recorder.ts'

export const NOTICE_CHARS = 16 * 1024

/** Puts a message from the runner in the transcript. */
export function postNotice(
  recorder: Recorder,
  level: EntryOf<'system'>['level'],
  text: string,
  marks: Pick<EntryOf<'system'>, 'achieved'> = {},
): void {
  recorder.write({
    kind: 'system',
    ...recorder.position(),
    ...marks,
    level,
    text: headOf(text, NOTICE_CHARS),
  })
  recorder.flushIfFull()
}
