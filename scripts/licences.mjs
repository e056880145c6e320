// The bundles hold other people's code, whose licences ask that their notices go with it.
import { readdir, readFile, writeFile } from 'node:fs/promises'

const PACKAGE = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/
const NOTICE = /^(licen[cs]e|notice)/i

const bundled = new Set()

export function noteBundled(files) {
  for (const file of files) {
    const [folder] = PACKAGE.exec(file) ?? []
    if (folder) bundled.add(folder)
  }
}

/** For esbuild. */
export const notingBundled = {
  name: 'licences',
  setup(bundler) {
    bundler.initialOptions.metafile = true
    bundler.onEnd(({ metafile }) => noteBundled(Object.keys(metafile?.inputs ?? {})))
  },
}

export async function writeLicences(path) {
  const notices = new Set(await Promise.all([...bundled].map(noticeOf)))
  await writeFile(path, [...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`))
}

async function noticeOf(folder) {
  const read = async (file) => (await readFile(`${folder}/${file}`, 'utf8')).trim()
  const { name, version, license = 'see below' } = JSON.parse(await read('package.json'))
  const files = (await readdir(folder)).filter((file) => NOTICE.test(file))
  const texts = await Promise.all(files.map(read))
  return [`${name} ${version} (${license})`, ...texts].join('\n\n')
}
