import { dirname } from 'node:path'
import type * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { damaged } from './errors.ts'
import { makePrivateFolder, readPrivateJson, writePrivateJson } from './private.ts'

/** Reads a versioned private JSON file. Undefined if it does not exist. */
export async function readStored<T>(
  path: string,
  schema: z.ZodMiniType<T>,
  newestVersion = 1,
): Promise<T | undefined> {
  const stored = await readPrivateJson(path)
  if (stored === undefined) return undefined
  if (Object(stored).version > newestVersion) {
    throw new Problem('version', `${path} was written by a newer pharo-relay. Update this one.`)
  }
  const parsed = schema.safeParse(stored)
  if (!parsed.success) throw damaged(path)
  return parsed.data
}

export async function writeStored(path: string, value: object, version = 1): Promise<void> {
  await makePrivateFolder(dirname(path))
  await writePrivateJson(path, { version, ...value })
}
