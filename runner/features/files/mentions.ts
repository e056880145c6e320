import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { formatPathMention, pathCandidates } from '../../../shared/features/files/mentions.ts'
import type { PromptBlock } from '../../agents/types.ts'
import { statsOf } from '../../system/files/stamps.ts'
import { findFiles, readPath } from './folder.ts'

/** A larger file would crowd the agent's context, so the agent is only told where it is. */
const MAX_MENTIONED_BYTES = 256 * 1024
const MOST_COMPLETIONS = 10

/** The paths that a prompt mentions, each once, and the prompt without them. */
export function splitPathMentions(dir: string, text: string): { paths: string[]; rest: string } {
  const exists = (path: string): boolean => statsOf(resolve(dir, path)) !== undefined
  // `@src/Typo.st` deserves a warning, while `@types/node` and `@Cart.Then` are not paths at all.
  const mentions = pathCandidates(text).filter(
    ({ path, isExplicit }) => isExplicit || exists(path.replace(/(?<=.)\/.*/, '')),
  )
  const gaps = mentions.map(({ start }, index) => text.slice(mentions[index - 1]?.end, start))
  const rest = [...gaps, text.slice(mentions.at(-1)?.end)].join('\n')
  return { paths: [...new Set(mentions.map(({ path }) => path))], rest }
}

/** A file's text, or the paths in a folder. */
export async function resourceAt(
  dir: string,
  path: string,
): Promise<Extract<PromptBlock, { type: 'resource' }>> {
  const found = await readPath(dir, path, MAX_MENTIONED_BYTES)
  const uri = pathToFileURL(resolve(dir, path)).href
  if ('paths' in found) {
    const lines = found.more > 0 ? [...found.paths, `[${found.more} more]`] : found.paths
    return { type: 'resource', uri, text: lines.join('\n') }
  }
  const note = `[${found.omitted}, ${found.bytes} bytes. Read it from the disk if you need it.]`
  return { type: 'resource', uri, text: found.text ?? note }
}

export async function completePath(dir: string, typed: string): Promise<string[]> {
  // A folder that cannot be searched must not take the suggestions of code with it.
  const found = await findFiles(dir, typed.slice(1), MOST_COMPLETIONS).catch(() => undefined)
  return found?.paths.map(formatPathMention) ?? []
}
