import type { Volume } from '../../../runner/topics/journal/volume.ts'
import type { Life } from '../life.ts'
import type { Timeline } from '../timeline.ts'

type File = { bytes: Buffer; flushed: number }

const NO_FILE: File = { bytes: Buffer.alloc(0), flushed: 0 }

/** The runner's journals. A write can be torn by a death, or undone by a power cut until flushed. */
export class Disk {
  files = new Map<string, File>()
  fullUntil = 0
  readonly #timeline: Timeline

  constructor(timeline: Timeline) {
    this.#timeline = timeline
  }

  mount(life: Life): Volume {
    const timeline = this.#timeline
    const { files } = this
    // What the dead process still writes goes to a copy that nobody reads.
    life.onDeath(() => {
      this.files = new Map(files)
    })
    const fileOf = (name: string) => files.get(name) ?? NO_FILE
    const isFull = () => timeline.stormy && timeline.now < this.fullUntil
    return {
      names: () => [...files.keys()],
      size: (name) => fileOf(name).bytes.length,
      read: (name, offset, length) => fileOf(name).bytes.subarray(offset, offset + length),
      append(name, offset, added, durable) {
        const before = fileOf(name)
        const write = (length: number, flush = false) => {
          const bytes = Buffer.concat([before.bytes.subarray(0, offset), added.subarray(0, length)])
          files.set(name, {
            bytes,
            flushed: flush ? bytes.length : Math.min(before.flushed, offset),
          })
        }
        const tear = () => write(timeline.random.between(0, added.length - 1))
        life.step(() => {
          timeline.fault('journal write torn', life.name)
          tear()
        })
        if (isFull()) {
          tear()
          throw new Error('ENOSPC')
        }
        write(added.length)
        if (!durable) return
        life.step()
        write(added.length, true)
      },
      replace(name, chunks) {
        life.step()
        if (isFull()) throw new Error('ENOSPC')
        const bytes = Buffer.concat([...chunks])
        files.set(name, { bytes, flushed: bytes.length })
      },
      remove(name) {
        life.step()
        files.delete(name)
      },
    }
  }

  /** Each file keeps what was flushed, and any part of the rest. */
  losePower() {
    for (const [name, { bytes, flushed }] of this.files) {
      const kept = this.#timeline.random.between(flushed, bytes.length)
      this.files.set(name, { bytes: bytes.subarray(0, kept), flushed: kept })
    }
  }

  hasFlushed(text: string) {
    return [...this.files.values()].some((file) =>
      file.bytes.subarray(0, file.flushed).includes(text),
    )
  }
}
