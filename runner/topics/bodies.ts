import type { Body, Content } from '../../shared/protocol/content.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import { headOf } from '../../shared/support/text.ts'
import type { CallOutput } from '../agents/types.ts'
import type { Recorder } from './channel/recorder.ts'

export interface Details {
  readonly input?: Body
  readonly content: Content[]
}

export interface FullDetails {
  readonly input?: string
  readonly output: readonly CallOutput[]
}

const MAX_OUTPUTS = 200
const MAX_PATH_CHARS = 300
const ENTRY_CHARS = 2 * LIMITS.inlineChars

/**
 * Fits a tool's details into one small entry. With a recorder, what does not fit goes into blobs;
 * without one it is left out, which suits output that is still growing.
 */
export function fitDetails({ input, output }: FullDetails, recorder?: Recorder): Details {
  let room = ENTRY_CHARS
  const toBody = (text: string): Body => {
    const preview = headOf(text, Math.min(room, LIMITS.inlineChars))
    room -= preview.length
    if (preview.length === text.length) return { text }
    return { text: preview, whole: recorder?.storeBlob(toUtf8(text)) }
  }
  const toContent = (one: CallOutput): Content[] => {
    switch (one.type) {
      case 'text':
        return [{ type: 'text', body: toBody(one.text) }]
      case 'diff':
        return [{ type: 'diff', path: one.path.slice(-MAX_PATH_CHARS), body: toBody(one.text) }]
      case 'image': {
        const bytes = Buffer.from(one.base64, 'base64')
        const blob = recorder?.storeBlob(bytes)
        return blob ? [{ type: 'image', mimeType: headOf(one.mimeType, 100), blob }] : []
      }
    }
  }
  const left = output.length - MAX_OUTPUTS
  const note: CallOutput[] = left > 0 ? [{ type: 'text', text: `${left} more are not shown.` }] : []
  return {
    input: input === undefined ? undefined : toBody(input),
    content: [...note, ...output.slice(0, MAX_OUTPUTS)].flatMap(toContent),
  }
}
