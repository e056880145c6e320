import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { findImages } from '../../../../runner/image/setup/discovery.ts'

/** Each file is saved a second after the one before. Gives `IMAGE VERSION VM` for each find. */
async function foundAmong(files: Record<string, string>) {
  const home = mkdtempSync(join(tmpdir(), 'discovery-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  for (const [at, [name, text]] of Object.entries(files).entries()) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), text, { mode: 0o755 })
    utimesSync(join(home, name), at, at)
  }
  const dirs = [join(home, 'work'), join(home, 'work'), join(home, 'missing')]
  const found = await findImages(dirs, { home, path: join(home, 'bin') })
  const short = (path) => relative(home, path).replaceAll('\\', '/')
  return found.map(({ file, version, vm }) => `${short(file)} ${version} ${short(vm)}`)
}

test("each of Pharo Launcher's images gets the VM of its version, the last saved first", async () => {
  expect(
    await foundAmong({
      'Pharo/vms/110-x64/pharo': '',
      'Pharo/vms/120-x64/pharo': '',
      'Documents/Pharo/vms/130-x64/Pharo.app/Contents/MacOS/Pharo': '',
      'Pharo/images/Old/Old.image': '',
      'Pharo/images/Old/pharo.version': '110',
      'Pharo/images/No VM/No VM.image': '',
      'Pharo/images/No VM/pharo.version': '140',
      'Pharo/images/Shop/Shop.image': '',
      'Pharo/images/Shop/._Shop.image': '',
      'Pharo/images/Shop/pharo.version': '120',
      'Pharo/images/.DS_Store': '',
      'Documents/Pharo/images/Café 2/Café 2.image': '',
      'Documents/Pharo/images/Café 2/pharo.version': '\ufeff130\r\n',
    }),
  ).toEqual([
    'Documents/Pharo/images/Café 2/Café 2.image 13 Documents/Pharo/vms/130-x64/Pharo.app/Contents/MacOS/Pharo',
    'Pharo/images/Shop/Shop.image 12 Pharo/vms/120-x64/pharo',
  ])
})

test
  .skipIf(process.platform === 'win32')
  .each([
    [['work/pharo-vm/pharo', 'work/pharo', 'bin/pharo']],
    [['work/pharo', 'bin/pharo']],
    [['bin/pharo']],
  ])('of %o, the first runs an image in the folder', async (vms) => {
  const files = Object.fromEntries([...vms, 'work/A.image'].map((name) => [name, '']))
  expect(await foundAmong(files)).toEqual([`work/A.image undefined ${vms[0]}`])
})

test("Glamorous Toolkit is not given Pharo's VM", async () => {
  expect(await foundAmong({ 'bin/pharo': '', 'work/GlamorousToolkit.image': '' })).toEqual([])
})
