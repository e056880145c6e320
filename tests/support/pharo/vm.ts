// A VM and image files for the product to launch: the stand-in's, or under `test:pharo` real ones.
import { randomUUID } from 'node:crypto'
import { chmod, mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { type ImageOptions, ON_REAL_PHARO, startImage } from './driver.ts'

let standIn: Promise<string> | undefined

/** The VM's program. It opens the file of any image from `startImage` or `savedImage`. */
export async function testVm(): Promise<string> {
  if (ON_REAL_PHARO) return process.env.PHARO_VM
  standIn ??= buildStandIn()
  return standIn
}

async function buildStandIn() {
  const dir = fileURLToPath(new URL('../../../.cache/stand-in-vm', import.meta.url))
  await mkdir(dir, { recursive: true })
  const draft = join(dir, `${randomUUID()}.cjs`)
  await build({
    entryPoints: [fileURLToPath(new URL('vm-main.ts', import.meta.url))],
    outfile: draft,
    bundle: true,
    platform: 'node',
    banner: { js: '#!/usr/bin/env node' },
  })
  // Another test process may be running the one that is there.
  const vm = join(dir, 'pharo.cjs')
  await chmod(draft, 0o755)
  await rename(draft, vm)
  return vm
}

/** An image that has the interop server and `packages`, and is not running. */
export async function savedImage({ packages }: Pick<ImageOptions, 'packages'> = {}) {
  const image = await startImage({ packages })
  await image.quit()
  return { file: image.path, remove: () => image.stop() }
}
