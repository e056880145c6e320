// Loads our Smalltalk packages, with PharoRelayPackages to say which of them the image has already.
import * as z from 'zod/mini'
import { digest } from '../system/files/digest.ts'
import { expression } from './expression.ts'
import { SmalltalkError } from './failures.ts'
import type { Interop } from './interop.ts'
import { OUR_PREFIX, ourPackage } from './package-files.ts'
import type { PackageFiles, StockImage } from './types.ts'

const PACKAGES = '(Smalltalk globals at: #PharoRelayPackages)'

export function packageVersion(files: PackageFiles): string {
  return digest(JSON.stringify([...files]))
}

/** Imports `PharoRelay-<part>`, unless the image has this version of it unchanged. */
export async function loadOurPackage(
  interop: Interop,
  { importPackage }: Pick<StockImage, 'importPackage'>,
  part: string,
): Promise<void> {
  const name = `${OUR_PREFIX}${part}`
  const files = await ourPackage(part)
  const request = { package: name, version: packageVersion(files) }
  const ask = <T>(op: string, result: z.ZodMiniType<T>): Promise<T> =>
    interop.call({
      route: '/eval',
      body: { code: expression(PACKAGES, { ...request, op }) },
      result,
    })

  const isLoaded = await ask('confirmVersion', z.boolean()).catch((error) => {
    // The image has no Core yet, or an older one.
    if (error instanceof SmalltalkError) return false
    throw error
  })
  if (isLoaded) return
  await importPackage(name, files)
  await ask('noteVersion', z.null())
}
