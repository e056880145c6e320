import { existsSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { digest } from '../../../runner/system/files/digest.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Dice } from '../dice.ts'
import { eventually, type Rig, SHARED_IMAGE } from '../rig.ts'
import type { Findings } from './audit.ts'
import { DEEDS, type Deed, Developer, type During } from './developer.ts'

const USUAL: Deed[] = [...DEEDS, 'import', 'import', 'import', 'export', 'export', 'export']
const LONGEST_PAUSE_MS = 1_500

/** A fault that waits for a deed. `begun` is told of the deed's start, and of its end. */
interface Ambush {
  readonly deed: Deed
  begun(developer: Developer, ended: Promise<unknown>): void
}

/** Two developers with images of their own, and two who share the managed image that is copied. */
export class Team {
  readonly developers: Developer[]
  readonly done: Deed[] = []
  /** Why deeds were given up. Each is a refusal with a cause, as a fault may bring about. */
  readonly refusals: string[] = []
  savesPutBack = 0
  /** Failures that are not refusals. */
  readonly #crashes: string[] = []
  readonly #rig: Rig
  readonly #dice: Dice
  /** How long each deed took when it last succeeded. */
  readonly #durations = new Map<Deed, number>()
  #ambush?: Ambush
  #isWorking = false
  #work: Promise<unknown> = Promise.resolve()

  private constructor(rig: Rig, client, seed: number) {
    this.#rig = rig
    this.#dice = new Dice(seed)
    this.developers = ['A', 'B', 'C', 'D'].map(
      (name, index) => new Developer(rig, client, new Dice(seed + index), name, index < 2),
    )
  }

  static async join(rig: Rig, seed: number) {
    return new Team(rig, await rig.stack.client({ name: 'Developers' }), seed)
  }

  get findings() {
    const all = (kind: keyof Findings) => this.developers.flatMap(({ findings }) => findings[kind])
    return {
      lost: all('lost'),
      doubled: all('doubled'),
      untrue: all('untrue'),
      crashes: this.#crashes,
    }
  }

  count(name: keyof Developer['counts']) {
    return this.developers.reduce((sum, { counts }) => sum + counts[name], 0)
  }

  start() {
    this.#isWorking = true
    this.#work = Promise.all(this.developers.map((developer) => this.#keepWorking(developer)))
  }

  stop() {
    this.#isWorking = false
    return this.#work
  }

  /** Resolves at a random moment of such a deed, with whoever is in the middle of it. */
  async inTheMiddleOf(deed: Deed) {
    for (;;) {
      let found: { developer: Developer; ended: Promise<unknown> }
      const begun = new Promise<void>((resolve) => {
        this.#ambush = {
          deed,
          begun(developer, ended) {
            found = { developer, ended }
            resolve()
          },
        }
      })
      await Promise.race([begun, eventually(`someone to ${deed}`, () => found)])
      const moment = sleep(this.#dice.below(this.#durations.get(deed) ?? 20), true)
      if (await Promise.race([moment, found.ended.then(() => false)])) return found.developer
    }
  }

  /** With no fault to blame, each deed must succeed, and end with both sides in sync. */
  async workUndisturbed() {
    for (const developer of this.developers) {
      // The last fault may have left a save to put back, or a topic half made.
      await this.#attempt(developer, 'import')
      for (const deed of ['copy', 'turn', 'stop', 'export'] as const) {
        if (developer.can(deed)) await developer.do(deed)
      }
      await developer.settle()
    }
  }

  /** What is on the disk for an image that is gone, and files that a sync left in a project. */
  leftovers() {
    const own = this.developers.flatMap(({ topic }) => topic?.head.peek().card.ownImage ?? [])
    const others = (folder: string, names: string[]) => {
      const path = join(this.#rig.dataDir, folder)
      const wanted = names.map((name) => digest(name))
      const found = existsSync(path) ? readdirSync(path) : []
      return found.filter((name) => !wanted.includes(name)).map((name) => join(folder, name))
    }
    return [
      ...others('own-images', own),
      ...others('image-state', [...own, SHARED_IMAGE]),
      ...this.developers.flatMap(({ project }) => project.strays()),
    ]
  }

  async #keepWorking(developer: Developer) {
    const usual = USUAL.filter((deed) => developer.can(deed))
    const wanted = () => this.#ambush && developer.can(this.#ambush.deed) && this.#ambush.deed
    while (this.#isWorking) {
      await this.#attempt(developer, wanted() || this.#dice.pick(usual))
      const end = Date.now() + this.#dice.below(LONGEST_PAUSE_MS)
      do await sleep(100)
      while (Date.now() < end && !wanted())
    }
  }

  async #attempt(developer: Developer, deed: Deed) {
    const during: During = async (work) => {
      const [start, result] = [Date.now(), work()]
      const ambush = this.#ambush?.deed === deed ? this.#ambush : undefined
      if (ambush) this.#ambush = undefined
      ambush?.begun(developer, Promise.allSettled([result]))
      const kills = this.#rig.kills
      await result
      if (kills === this.#rig.kills) this.#durations.set(deed, Date.now() - start)
      return result
    }
    try {
      await developer.do(deed, during)
      this.done.push(deed)
    } catch (error) {
      const isRefusal = error instanceof Problem && error.code !== 'internal'
      if (isRefusal) this.refusals.push(error.message)
      else this.#crashes.push(`${deed}: ${error.stack}`)
      this.#followRemedy(error.message)
    }
  }

  /** A VM that is killed as it saves leaves half an image, and the runner says what to do. */
  #followRemedy(message: string) {
    const [, file] = /rename (\S+)\.last-save to that file/.exec(message) ?? []
    if (!file || !existsSync(`${file}.last-save`)) return
    renameSync(`${file}.last-save`, file)
    this.savesPutBack++
  }
}
