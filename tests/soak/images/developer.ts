import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { controlImage, listImages } from '../../../shared/features/images/client.ts'
import { imageNameOf } from '../../../shared/features/images/schema.ts'
import type { SyncReport } from '../../../shared/features/sync/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Step, script } from '../../support/scripted-agent.ts'
import { openTopic, runTurn } from '../../support/topics.ts'
import type { Dice } from '../dice.ts'
import { eventually, type Rig, SHARED_IMAGE } from '../rig.ts'
import { auditLook, type Findings, type Look } from './audit.ts'
import { type Contents, Project, readPackage } from './project.ts'

export const DEEDS = ['import', 'export', 'turn', 'start', 'stop', 'copy', 'delete'] as const
export type Deed = (typeof DEEDS)[number]

/** Wraps the part of a deed that a fault can be aimed at. */
export type During = <T>(work: () => Promise<T>) => Promise<T>

const SELECTORS = ['one', 'two', 'three', 'four', 'five', 'six']
const NOTHING: Contents = { versions: new Map(), repeated: [] }

/** Somebody who edits a project on both sides, and checks each thing that its sync reports. */
export class Developer {
  readonly hasOwnImage: boolean
  readonly project: Project
  readonly findings: Findings = { lost: [], doubled: [], untrue: [] }
  readonly counts = { edits: 0, reports: 0, inSync: 0, conflicts: 0 }
  /** The last report that could be checked. */
  lastLook?: Look
  topic?: TopicClient
  /** As of its last look. */
  imageFile?: string
  readonly #rig: Rig
  readonly #client: RelayClient
  readonly #dice: Dice
  readonly #filed = new Map<string, number>()
  readonly #saved = new Map<string, number>()
  #topicsMade = 0

  constructor(rig: Rig, client: RelayClient, dice: Dice, name: string, hasOwnImage: boolean) {
    this.#rig = rig
    this.#client = client
    this.#dice = dice
    this.hasOwnImage = hasOwnImage
    this.project = new Project(rig.stack.root, name)
  }

  can(deed: Deed) {
    return this.hasOwnImage || (deed !== 'copy' && deed !== 'delete')
  }

  /** A deed that fails is given up, and the next one begins with a look at what is there. */
  async do(deed: Deed, during: During = (work) => work()) {
    if (deed === 'copy' || !this.topic) await this.#deleteTopics()
    if (!this.topic) await (deed === 'copy' ? during(() => this.#newTopic()) : this.#newTopic())
    if (deed === 'delete') return during(() => this.#deleteTopics())
    if (deed === 'start') await this.#stop()
    if (deed === 'start') await during(() => this.#control('start'))
    const look = await this.settle()
    if (deed === 'import') await this.#import(during)
    if (deed === 'export') await this.#export(look, during)
    if (deed === 'turn') await this.#turn(during)
    if (deed === 'stop') await this.#editInImage(look).then(() => during(() => this.#stop()))
  }

  /** Brings both sides to the newest version of every method. */
  async settle() {
    await this.#control('start')
    let { report, look } = await this.#look(() => this.#status())
    const conflicts = report.differences.filter(({ side }) => side === 'conflict')
    const newer = (name: string) =>
      (look.image.versions.get(name) ?? 0) > (look.files.versions.get(name) ?? 0)
        ? 'image'
        : 'files'
    const keep = Object.fromEntries(conflicts.map(({ id, name }) => [id, newer(name)]))
    this.counts.conflicts += conflicts.length
    for (const direction of ['import', 'export'] as const) {
      if (report.differences.length === 0) break
      ;({ report, look } = await this.#look(() => this.#sync(direction, keep)))
    }
    if (report.differences.length === 0) return look
    const left = report.differences.map(({ name, side }) => `${name} (${side})`)
    throw new Problem('conflict', `An import and an export left differences: ${left}`)
  }

  async #import(during: During) {
    for (const method of this.#someMethods()) this.#editInFile(method)
    await this.#look(() => during(() => this.#sync('import')))
  }

  async #export(look: Look, during: During) {
    await this.#editInImage(look)
    await this.#look(() => during(() => this.#sync('export')))
  }

  /** An agent imports an edit of a file, and exports one that it has made in the image. */
  async #turn(during: During) {
    const [inFile, inImage] = this.#someMethods()
    const [className, selector] = inImage.split('>>')
    const input = { packageName: this.project.package }
    const methodSource = `${selector}\n\t^ ${++this.counts.edits}`
    const steps: Step[] = [
      { mcp: 'pharo_import_package', input },
      { mcp: 'pharo_compile_method', input: { className, methodSource, protocol: 'accessing' } },
      { mcp: 'pharo_export_package', input },
    ]
    this.#editInFile(inFile)
    await during(() => runTurn(this.topic, script(steps)))
    await this.#look(() => this.#status())
  }

  #editInFile(method: string) {
    this.project.write(method, ++this.counts.edits)
    this.#filed.set(method, this.counts.edits)
  }

  async #editInImage({ image }: Look) {
    for (const method of this.#someMethods()) {
      const [className, selector] = method.split('>>')
      const sourceOf = (version?: number) => version && `${selector}\n\t^ ${version}`
      const [was, source] = [image.versions.get(method), ++this.counts.edits].map(sourceOf)
      const params = { className, classSide: false, selector: was && selector, source, was }
      await this.topic.control('acceptMethod', { ...params, protocol: 'accessing' })
    }
  }

  /** A stop saves, so what the image held just before it must outlive it, unless a kill came first. */
  async #stop() {
    const kills = this.#rig.kills
    const held = await this.#readImage().catch(() => NOTHING)
    await this.#control('stop')
    if (this.#rig.kills !== kills) return
    for (const [name, version] of held.versions) this.#saved.set(name, version)
  }

  async #newTopic() {
    const info = await this.#client.createTopic({
      title: `${this.project.package} ${++this.#topicsMade}`,
      agent: 'scripted',
      dir: this.project.dir,
      packages: [this.project.package],
      image: SHARED_IMAGE,
      ownImage: this.hasOwnImage,
    })
    const topic = await openTopic(this.#client, info)
    const isSetUp = () => {
      const { dir, ownImage } = topic.head.peek().card ?? {}
      return dir && (ownImage || !this.hasOwnImage)
    }
    await eventually(`the set-up of ${info.title}`, isSetUp)
    this.topic = topic
  }

  /** Also those whose creation seemed to fail. What was only in an own image goes with it. */
  async #deleteTopics() {
    if (this.topic) this.#client.closeTopic(this.topic)
    this.topic = undefined
    if (this.hasOwnImage) this.#saved.clear()
    const own = this.#client.topics
      .peek()
      .filter(({ title }) => title.startsWith(`${this.project.package} `))
    const titles = own.map(({ title }) => title)
    this.findings.doubled.push(...titles.filter((title, at) => titles.indexOf(title) < at))
    for (const { id, ownImage } of own) {
      await this.#client.deleteTopic(id)
      if (!ownImage) continue
      const folder = this.#rig.ownImageFolder(ownImage)
      await eventually(`the deletion of ${folder}`, () => !existsSync(folder))
    }
  }

  /** Checks a report against both sides, if the same VM ran from before it until after the reading. */
  async #look(ask: () => Promise<SyncReport>) {
    const file = (await this.#image())?.path
    this.imageFile = file
    const vm = String(this.#rig.vmsOn(file))
    const report = await ask()
    const [image, files] = [await this.#readImage(), this.project.read()]
    if (!vm || vm !== String(this.#rig.vmsOn(file))) {
      throw new Problem('offline', 'The image restarted as the soak read it.')
    }
    if (report.paused) throw new Problem('conflict', report.paused)
    const reported = report.differences.map(({ name }) => name)
    const look = {
      reported,
      files,
      image,
      filed: new Map(this.#filed),
      saved: new Map(this.#saved),
    }
    for (const [kind, found] of Object.entries(auditLook(look))) this.findings[kind].push(...found)
    for (const [name, version] of files.versions) this.#filed.set(name, version)
    this.#saved.clear()
    for (const [name, version] of look.saved) {
      if (version <= (image.versions.get(name) ?? 0)) this.#saved.set(name, version)
    }
    this.counts.reports++
    if (reported.length === 0) this.counts.inSync++
    this.lastLook = look
    return { report, look }
  }

  /** Through the interop server's own routes, which the runner has no part in. */
  async #readImage() {
    const { url, path } = (await this.#image()) ?? {}
    const name = this.project.package
    const scratch = join(this.#rig.stack.dir, `read-${name}`)
    const gone = () => new Problem('offline', 'The image did not answer the soak.')
    const get = async (route: string, params = {}) => {
      const reply = await fetch(`${url}/${route}?${new URLSearchParams(params)}`)
        .then((response) => response.json())
        .catch(() => Promise.reject(gone()))
      if (!reply.success) throw new Problem('failed', `${route}: ${reply.error?.description}`)
      return reply.result
    }
    if (!url || this.#rig.vmsOn(path).length === 0) throw gone()
    if (!(await get('list-packages')).includes(name)) return NOTHING
    rmSync(scratch, { recursive: true, force: true })
    mkdirSync(scratch)
    await get('export-package', { package_name: name, path: scratch })
    return readPackage(join(scratch, name))
  }

  async #image() {
    const images = this.topic ? await listImages(this.#client, this.topic.runner) : []
    return images.find(({ name }) => name === this.#imageName)
  }

  get #imageName() {
    return imageNameOf(this.topic?.head.peek().card)
  }

  #control(action: 'start' | 'stop') {
    return controlImage(this.#client, { runner: this.topic.runner, name: this.#imageName }, action)
  }

  #status() {
    return this.#client.query(this.topic.runner, 'syncStatus', { topic: this.topic.id })
  }

  async #sync(direction: 'import' | 'export', keep = {}) {
    return (await this.topic.control('sync', { direction, keep })).after
  }

  /** Two or more, mostly in several files. */
  #someMethods() {
    const all = this.project.classes.flatMap((name) => SELECTORS.map((each) => `${name}>>${each}`))
    return this.#dice.shuffled(all).slice(0, 2 + this.#dice.below(3))
  }
}
