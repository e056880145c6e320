import { resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import type { ToolContext } from './tool.ts'

/** Resolves a path that an agent gave. Throws if it is outside the allowed folders. */
export async function confine({ dir, otherDirs }: ToolContext, path: string): Promise<string> {
  const real = await resolveLinks(resolve(dir, path))
  const allowed = [dir, ...(await Promise.all(otherDirs.map(resolveLinks)))]
  if (allowed.some((parent) => isInside(parent, real))) return real
  throw new Problem('forbidden', `${path} is out of bounds. Use a path in ${allowed.join(' or ')}.`)
}
