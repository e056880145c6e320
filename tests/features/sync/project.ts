import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { Sync } from '../../../runner/features/sync/index.ts'
import type { Image } from '../../../runner/image/types.ts'
import { packageText } from './support.ts'

export const CLEAN = { notLoaded: [], undeclared: [], warnings: [], after: { differences: [] } }

const method = (code: string, protocol = 'accessing') =>
  `\n{ #category : '${protocol}' }\n${code}\n`

/** The header takes one line, so the first method starts on the third. */
export function classFile(home: string, name: string, fields = {}, ...methods: string[]) {
  const { kind = 'Class', ...rest } = fields as Record<string, unknown>
  const superclass = kind === 'Class' ? { superclass: 'Object' } : {}
  const header = Object.entries({ name, ...superclass, ...rest, package: home })
    .map(([key, value]) => `#${key} : ${JSON.stringify(value).replaceAll('"', "'")}`)
    .join(', ')
  const path = `${home}/${name}.${String(kind).toLowerCase()}.st`
  return { [path]: `${kind} { ${header} }\n${methods.map((each) => method(each)).join('')}` }
}

export const extensionFile = (home: string, name: string, code: string, protocol = `*${home}`) => ({
  [`${home}/${name}.extension.st`]: `Extension { #name : '${name}' }\n${method(code, protocol)}`,
})

/** A new source folder with these files, by path. */
export function projectOn(image: Image, ...initial: Record<string, string>[]) {
  const dir = mkdtempSync(join(tmpdir(), 'loading-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const srcDir = join(dir, 'src')
  const sync = new Sync({ image, srcDir, dataDir: join(dir, 'data') })
  const write = (...files: Record<string, string>[]) => {
    for (const [path, text] of files.flatMap(Object.entries)) {
      mkdirSync(join(srcDir, dirname(path)), { recursive: true })
      writeFileSync(join(srcDir, dirname(path), 'package.st'), packageText(dirname(path)))
      writeFileSync(join(srcDir, path), text)
    }
  }
  const contents = () =>
    Object.fromEntries(
      readdirSync(srcDir, { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('.st'))
        .map((path) => [path, readFileSync(join(srcDir, path), 'utf8')]),
    )
  write(...initial)
  return {
    sync,
    write,
    contents,
    remove: (path: string) => rmSync(join(srcDir, path)),
    load: () => sync.apply('import', []),
    sides: async () =>
      (await sync.status([])).differences.map(({ name, side }) => `${name} ${side}`),
    async expectExportChangesNothing() {
      const before = contents()
      await sync.apply('export', [])
      expect(contents()).toEqual(before)
    },
  }
}
