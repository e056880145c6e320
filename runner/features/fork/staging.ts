import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Clock } from '../../../shared/support/clock.ts'
import { Recorder } from '../../topics/channel/recorder.ts'
import { CREATED_HERE } from '../../topics/channel/topic-socket.ts'
import { Journal } from '../../topics/journal/journal.ts'
import { linesOf } from '../../topics/journal/lines.ts'
import { diskVolume, type Volume } from '../../topics/journal/volume.ts'

/**
 * Writes a new topic's journal in a separate folder, then moves it into place in one step. A crash
 * leaves either a whole topic or a leftover file that the next start removes.
 */
export class Staging {
  readonly #staged: Volume
  readonly #journals: Volume
  readonly #clock: Clock

  constructor(dataDir: string, journals: Volume, clock: Clock) {
    const dir = join(dataDir, 'forking')
    rmSync(dir, { recursive: true, force: true })
    this.#staged = diskVolume(dir)
    this.#journals = journals
    this.#clock = clock
  }

  async raise<T>(id: string, write: (recorder: Recorder) => Promise<T>): Promise<T> {
    let trouble: string | undefined
    const recorder = new Recorder(new Journal(this.#staged, id), this.#clock, {
      journaled() {},
      recorded() {},
      report(message) {
        trouble = message.replace(/ Retrying\.$/, '')
      },
    })
    try {
      recorder.setLocal(CREATED_HERE, true)
      const written = await write(recorder)
      recorder.flush()
      if (trouble) throw new Problem('storage', `${trouble} No fork was made.`)
      this.#journals.replace(id, this.#lines(id))
      return written
    } finally {
      recorder.stop()
      this.#staged.remove(id)
    }
  }

  *#lines(id: string): Generator<Uint8Array> {
    for (const { bytes } of linesOf(this.#staged, id)) yield bytes
  }
}
