import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { decisionsOf } from '../../../runner/features/sync/feature.ts'
import { OverwriteHistory } from '../../../runner/features/sync/history.ts'
import { Sync } from '../../../runner/features/sync/index.ts'
import { openImage } from '../../../runner/image/index.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { type ImageOptions, startImage } from '../../support/pharo/driver.ts'
import { type Bodies, bodiesIn, classText, packageText } from './support.ts'

export type Folders = Awaited<ReturnType<typeof startFolders>>

/** One image, the stand-in or a real one, and any number of topics with a folder each. */
export async function startFolders(options?: ImageOptions) {
  const pharo = await startImage(options)
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'folders-')))
  const dataDir = join(dir, 'data')
  const connect = () => openImage({ url: pharo.url, clock: systemClock, report() {} })
  let image = connect()
  let count = 0

  function topic(title: string) {
    const id = `topic-${++count}`
    const srcDir = join(dir, id, 'src')
    const author = { kind: 'topic', id, title, folder: srcDir } as const
    const path = (name: string) => join(srcDir, name)
    const sync = () => new Sync({ image, srcDir, dataDir, author })
    const read = (name: string) =>
      existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined
    function write(name: string, text: string) {
      mkdirSync(dirname(path(name)), { recursive: true })
      writeFileSync(path(name), text)
      const marker = path(join(dirname(name), 'package.st'))
      if (!existsSync(marker)) writeFileSync(marker, packageText(dirname(name)))
    }
    return {
      ...{ author, path, sync, read, write },
      /** As `sync import` or `sync export` with `--keep`. */
      keeping: async (keepAll, direction, packages: string[] = []) =>
        sync().apply(
          direction,
          packages,
          await decisionsOf(sync(), packages, { direction, keepAll }),
        ),
      history: new OverwriteHistory(dataDir, srcDir),
      remove: (name: string) => rmSync(path(name), { recursive: true }),
      bodies: (home: string, name: string) => bodiesIn(read(`${home}/${name}.class.st`)),
      writeClass: (home: string, name: string, bodies: Bodies) =>
        write(`${home}/${name}.class.st`, classText(name, bodies, 'Object', home)),
      /** As the topic's agent does with a tool, leaving the files alone. */
      async compile(className: string, selector: string, body: string) {
        await image.refresh()
        const method = { className, classSide: false, protocol: 'accessing' }
        await image.as(author).compileMethod({ ...method, source: `${selector}\n\t${body}` })
      },
      /** Each difference as `name side`, and ` by` its author if it has one. */
      async differences(packages: string[] = []) {
        const { differences } = await sync().status(packages)
        return differences.map(({ name, side, author: by }) =>
          by ? `${name} ${side} by ${'title' in by ? by.title : by.kind}` : `${name} ${side}`,
        )
      },
    }
  }

  return {
    pharo,
    topic,
    /** Numbers the names of a test's own packages and classes. */
    nextNumber: () => ++count,
    type: (className: string, selector: string, body: string) =>
      pharo.compile(className, `${selector}\n\t${body}`, { protocol: 'accessing' }),
    bodies: async (home: string, name: string) =>
      bodiesIn((await pharo.files(home))[`${name}.class.st`]),
    async restartImage() {
      await pharo.restart()
      await image.refresh()
    },
    /** Forgets all that a runner holds in memory about the image. */
    async reconnect() {
      image.close()
      image = connect()
      await image.refresh()
    },
    async stop() {
      image.close()
      await pharo.stop()
      rmSync(dir, { recursive: true, force: true })
    },
  }
}
