import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { Count } from '../../../shared/protocol/primitives.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { changesFields } from '../../../shared/protocol/sync.ts'
import type { Output } from '../../agents/types.ts'
import { fitDetails } from '../../topics/bodies.ts'
import { postNotice } from '../../topics/notices.ts'
import { definitionsDiffOf } from './describe.ts'
import { readStored, writeStored } from './stored.ts'
import { boundSync, type TopicSync, tellAgent } from './topic-sync.ts'
import { type PackageChanges, TurnTracker } from './turn-tracker.ts'
import { touchedImage, UndoRecord, undoInFiles, undoOnBothSides, undoRecordOf } from './undo.ts'

const TurnRecord = z.object({
  entry: z.object({ item: Count, at: z.number(), ...changesFields }),
  srcDir: z.string(),
  packages: z.array(UndoRecord),
})

const TURNS_KEPT = 100

/** Shows what each turn changed, and keeps what it takes to undo it. No failure here fails a turn. */
export class TurnChanges {
  readonly #parts: TopicSync
  readonly #folder: string
  #tracker: TurnTracker | undefined

  constructor(parts: TopicSync, dataDir: string) {
    this.#parts = parts
    this.#folder = join(dataDir, 'turns', parts.topic.id)
  }

  async begin(): Promise<void> {
    this.stop()
    const sync = await this.#parts.folder().catch(() => undefined)
    this.#tracker = sync && new TurnTracker(this.#parts, sync)
    await this.#tracker?.start()
  }

  async end(turn: string): Promise<void> {
    const { recorder } = this.#parts.topic
    const tracker = this.#tracker
    this.#tracker = undefined
    const changes = await tracker?.finish()
    if (!tracker || !changes?.length) return
    const { content } = fitDetails({ output: changes.flatMap(diffsOf) }, recorder)
    const entry = { ...recorder.position(), turn, content, undone: false }
    try {
      const packages = changes.map(undoRecordOf)
      await writeStored(this.#pathOf(entry.item), { entry, srcDir: tracker.srcDir, packages })
      await this.#prune()
    } catch (error) {
      postNotice(recorder, 'warning', `This turn cannot be undone. ${messageOf(error)}`)
    }
    recorder.write({ kind: 'changes', ...entry })
  }

  async undo(item: number): Promise<void> {
    const { topic, binding, folder } = this.#parts
    if (topic.card().turn !== undefined) {
      throw new Problem('conflict', 'The agent is working. Wait for its turn to end, or cancel it.')
    }
    const record = await readStored(this.#pathOf(item), TurnRecord)
    if (!record) {
      const reach = `Each of the last ${TURNS_KEPT} turns with changes can be undone once, in the topic that made them`
      throw new Problem('notFound', `There is nothing to undo for that turn. ${reach}.`)
    }
    const { entry, srcDir, packages } = record
    const sync = await folder()
    if (sync.srcDir !== srcDir) {
      throw new Problem(
        'conflict',
        `That turn changed ${srcDir}. Point .project at it again first.`,
      )
    }
    await binding.image.refresh()
    if (binding.find() || packages.some(touchedImage)) {
      await undoOnBothSides(await boundSync(this.#parts), packages)
    } else {
      await undoInFiles(sync, packages)
    }
    topic.recorder.write({ kind: 'changes', ...entry, undone: true })
    const names = packages.flatMap(({ keys }) => keys)
    tellAgent(topic, 'The user undid your changes to', names)
    await rm(this.#pathOf(item), { force: true })
  }

  stop(): void {
    this.#tracker?.stop()
  }

  erase(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true })
  }

  async #prune(): Promise<void> {
    const items = (await readdir(this.#folder)).map((name) => Number.parseInt(name, 10))
    const old = items.sort((a, b) => b - a).slice(TURNS_KEPT)
    for (const item of old) await rm(this.#pathOf(item), { force: true })
  }

  #pathOf(item: number): string {
    return join(this.#folder, `${item}.json`)
  }
}

function diffsOf({ keys, files, image }: PackageChanges): Output[] {
  return keys.flatMap((key) => {
    const span = [files, image].find(
      (each) => each && each.before.versionOf(key) !== each.after.versionOf(key),
    )
    return span
      ? [{ type: 'diff', path: key, text: definitionsDiffOf(span.before, span.after, [key]) }]
      : []
  })
}
