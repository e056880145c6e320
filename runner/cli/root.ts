import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import * as z from 'zod/mini'
import { parseJson } from '../../shared/support/text.ts'
import { type Home, resolvePath } from '../home/home.ts'
import { request } from '../system/network/request.ts'
import { imageUrl } from './options.ts'

const KEY = 'root'
const FOLDER = 'agentic-browser'
const FORMER_TOPICS = 'ab-topics.fuel'
const IMAGE_TIMEOUT_MS = 1500

const Evaluated = z.object({ result: z.string() })

/** The flag, else the root of the last start, else a folder beside the image or in `~`. */
export async function findRoot(
  home: Home,
  { root, pharo }: { root?: string; pharo?: string },
): Promise<string> {
  const known = root ?? (await lastRoot(home))
  if (known) return resolvePath(known)
  const url = imageUrl({ pharo })
  const image = url && (await imageDirectory(url))
  // An image in a container, or on another machine, names a folder that is not here.
  return join(image && isAbsolute(image) && existsSync(image) ? image : resolvePath('~'), FOLDER)
}

/**
 * A warning if pharo-agentic-browser's root was missed because Pharo was closed at the
 * first start.
 */
export async function overlookedRoot(
  inUse: string,
  { root, pharo }: { root?: string; pharo?: string },
): Promise<string | undefined> {
  const url = root === undefined && !existsSync(join(inUse, FORMER_TOPICS)) && imageUrl({ pharo })
  const image = url && (await imageDirectory(url))
  if (!image || !existsSync(join(image, FOLDER, FORMER_TOPICS))) return undefined
  const cause = `The root is ${inUse}, but pharo-agentic-browser's is ${join(image, FOLDER)}.`
  return `${cause} To use that one, start once with it as --root.`
}

/** Undefined where no runner has started in this home. */
export function lastRoot(home: Home): Promise<string | undefined> {
  return home.read(KEY, z.string())
}

export function rememberRoot(home: Home, root: string): Promise<void> {
  return home.store.set(KEY, root)
}

/** Undefined where no image answers. */
export async function imageDirectory(pharo: string): Promise<string | undefined> {
  try {
    const response = await request(`${pharo}/eval`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ code: 'FileLocator imageDirectory fullName' }),
      signal: AbortSignal.timeout(IMAGE_TIMEOUT_MS),
    })
    return Evaluated.safeParse(parseJson(await response.text())).data?.result
  } catch {
    return undefined
  }
}
