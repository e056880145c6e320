import { createHash } from 'node:crypto'
import type { MergeChoices, MergeConflict } from '../../../shared/features/merge/schema.ts'
import { decodeText } from '../../../shared/support/encoding.ts'
import { headOf } from '../../../shared/support/text.ts'
import { hunksOf } from '../../agents/content.ts'
import { isBinary } from '../review/index.ts'
import { type Decide, mapVersions } from './three-way.ts'

/** Together these keep a result within what a control may answer. */
const MAX_LISTED = 20
const MAX_HUNK_CHARS = 4000

/** Applies the user's choices, and collects the conflicts that have none. */
export class Conflicts {
  readonly #choices: MergeChoices
  readonly undecided: MergeConflict[] = []
  more = 0

  constructor(choices: MergeChoices) {
    this.#choices = choices
  }

  /** Without a choice it answers `topic`, so that the merge goes on and finds the other conflicts. */
  at(path: string): Decide {
    return (definition, texts) => {
      const contents = mapVersions(texts, (text) =>
        typeof text === 'string' ? Buffer.from(text) : text,
      )
      const digests = mapVersions(contents, (bytes) => bytes && digest(bytes))
      const id = digest(JSON.stringify([path, definition, digests])).slice(0, 8)
      const choice = this.#choices[id]
      if (choice) return choice
      if (this.undecided.length === MAX_LISTED) this.more++
      else {
        const topic = describeChange(contents.ancestor, contents.topic)
        const base = describeChange(contents.ancestor, contents.base)
        this.undecided.push({ id, path, definition, topic, base })
      }
      return 'topic'
    }
  }
}

function digest(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex')
}

function describeChange(before?: Buffer, after?: Buffer): MergeConflict['topic'] {
  const change = !before ? 'added' : after ? 'changed' : 'removed'
  if ([before, after].some((bytes) => bytes && isBinary(bytes))) {
    return { change, hunks: '', omitted: 'Binary file' }
  }
  // A definition has no final line end, and a diff would remark on that.
  const linesOf = (bytes?: Buffer): string => (bytes ? decodeText(bytes).replace(/\n?$/, '\n') : '')
  const hunks = hunksOf(linesOf(before), linesOf(after))
  if (hunks.length <= MAX_HUNK_CHARS) return { change, hunks }
  return { change, hunks: headOf(hunks, MAX_HUNK_CHARS), omitted: 'Only the start is shown' }
}
