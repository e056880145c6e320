// Turns a download, or an image of the user's, into a managed image that the runner remembers.
import { existsSync } from 'node:fs'
import { realpath, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Home } from '../../home/home.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { copySavedImage } from '../managed/index.ts'
import { rememberImage } from '../remembered.ts'
import type { SetupContext } from './archive.ts'
import type { Pharo } from './discovery.ts'
import { installInteropServer } from './interop-server.ts'
import { downloadPharo } from './official.ts'

export type ImageSource =
  | { readonly kind: 'download'; readonly version: string }
  | { readonly kind: 'copy' | 'inPlace'; readonly pharo: Pharo }

/** A set-up that fails or is stopped leaves nothing in the home. */
export async function setUpImage(
  home: Home,
  name: string,
  source: ImageSource,
  context: SetupContext,
): Promise<Pharo> {
  const dataDir = await home.folder('runner')
  const dir = unusedFolder(join(home.dir, 'images', name))
  try {
    const { vm, file } = await obtain(source, dir, context)
    await installInteropServer({ vm, file }, context)
    const path = await realpath(file)
    await rememberImage(dataDir, { name, path, vm })
    return { vm, file: path }
  } catch (error) {
    await rm(dir, { recursive: true, force: true })
    throw error
  }
}

async function obtain(source: ImageSource, dir: string, context: SetupContext): Promise<Pharo> {
  if (source.kind === 'download') {
    await makePrivateFolder(dir)
    return downloadPharo(source.version, dir, context)
  }
  if (source.kind === 'inPlace') return source.pharo
  context.progress('Copying the image')
  return { vm: source.pharo.vm, file: await copySavedImage(source.pharo.file, dir) }
}

/** `image remove` leaves an image's files, and they may hold work. */
function unusedFolder(wanted: string): string {
  let dir = wanted
  for (let number = 2; existsSync(dir); number++) dir = `${wanted}-${number}`
  return dir
}
