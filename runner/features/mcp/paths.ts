import { resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import type { ToolContext } from './tool.ts'

/** The real place of a path that an agent gave, or a Problem if the agent may not go there. */
export async function confine({ dir, otherDirs }: ToolContext, path: string): Promise<string> {
  const real = await resolveLinks(resolve(dir, path))
  const allowed = [dir, ...(await Promise.all(otherDirs.map(resolveLinks)))]
  if (allowed.some((parent) => isInside(parent, real))) return real
  throw new Problem('forbidden', `${path} is out of bounds. Use a path in ${allowed.join(' or ')}.`)
}
