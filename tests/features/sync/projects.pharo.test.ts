// Public projects with different habits. PHARO_PROJECTS names a folder with a checkout of each,
// under its repository's name. The checkouts are copied, and never changed.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Sync } from '../../../runner/features/sync/index.ts'
import { differingKeys, Snapshot } from '../../../runner/features/sync/snapshot.ts'
import { openImage } from '../../../runner/image/index.ts'
import {
  folderNameOf,
  packagesIn,
  sourceDirOf,
} from '../../../runner/image/library/source-folder.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { readTree } from '../../support/filetree.ts'
import { startImage } from '../../support/pharo/driver.ts'

const CHECKOUTS = process.env.PHARO_PROJECTS

/** Each project's packages that are for another Smalltalk, or need a library or a user interface. */
const PROJECTS = {
  Buoy: /GS64|Development-Tools/,
  Grease: /GemStone|Squeak|Slime|Pharo[4-9]0/,
  NeoJSON: /^ConfigurationOf/,
  NeoCSV: /^ConfigurationOf|-GT$|Magritte/,
  CollectionExtensions: /^$/,
  'Containers-OrderPreservingDictionary': /^$/,
  'graph-algorithms': /-Tests$|Examples/,
  Iterators: /NeoCSV|Pharo7|GTInspector|Documentation|Benchmarks|-Tests$/,
  Molecule: /IDE|Benchmarks|-Tests$/,
  mustache: /-Cli$/,
  RemoteServiceReplication: /GemStone|Pharo-11|TonelFixes|-Test$|Examples/,
  StateSpecs: /Ghost|GTTools|Help/,
  TinyLogger: /^$/,
}

async function open(project: string) {
  const checkout = join(CHECKOUTS, project)
  if (!existsSync(checkout)) throw new Error(`Check out ${project} in ${CHECKOUTS}.`)
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'project-')))
  const srcDir = join(dir, 'src')
  const original = await sourceDirOf(checkout)
  for (const name of packagesIn(original)) {
    const folder = folderNameOf(original, name)
    cpSync(join(original, folder), join(srcDir, folder), { recursive: true })
  }
  const pharo = await startImage()
  const image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  onTestFinished(async () => {
    image.close()
    await pharo.stop()
    rmSync(dir, { recursive: true, force: true })
  })
  const bytes = () => readTree(srcDir, 'latin1')
  return { pharo, srcDir, bytes, sync: new Sync({ image, srcDir, dataDir: join(dir, 'data') }) }
}

describe.skipIf(!CHECKOUTS)('with the checkouts in PHARO_PROJECTS', () => {
  test.each(Object.keys(PROJECTS))(
    '%s is in sync after an import, and an export changes no byte',
    async (project) => {
      const { pharo, srcDir, bytes, sync } = await open(project)
      const packages = packagesIn(srcDir).filter((name) => !PROJECTS[project].test(name))
      const before = bytes()

      const imported = await sync.apply('import', packages)
      expect(imported.applied).not.toEqual([])
      expect(imported.notLoaded ?? []).toEqual([])
      expect(imported.after).toEqual({ dir: srcDir, packages, differences: [] })
      expect((await sync.apply('export', packages)).applied).toEqual([])
      expect(bytes()).toEqual(before)

      // Pharo's own export is a second witness, which shares no Smalltalk with our package.
      for (const [name, files] of await sync.readFiles(packages)) {
        if (files.definitions.size === 0) continue
        const exported = new Snapshot(new Map(Object.entries(await pharo.files(name))))
        expect(differingKeys(files, exported)).toEqual([])
      }
    },
  )

  test("RemoteServiceReplication's packages for several platforms are refused together", async () => {
    const { pharo, bytes, sync } = await open('RemoteServiceReplication')
    const [before, packages] = [bytes(), await pharo.packages()]
    await expect(sync.apply('import', [])).rejects.toThrow(
      /is defined in two packages, in RemoteServiceReplication-\S+, line \d+ and in Remote/,
    )
    expect((await sync.apply('export', [])).applied).toEqual([])
    expect(bytes()).toEqual(before)
    const isOurs = (name: string) => name.startsWith('PharoRelay-')
    expect((await pharo.packages()).filter((name) => !isOurs(name))).toEqual(packages)
  })
})
