// Questions about the image's code, answered as text for an agent.
import * as z from 'zod/mini'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { fromImageText } from '../../image/line-ends.ts'
import type { Image } from '../../image/types.ts'
import type { TopicCode } from '../results/index.ts'
import { loadedPackages } from './subject.ts'

const NAVIGATOR = 'PharoRelayNavigator'
const SEARCH_TIMEOUT_MS = 120_000
const MOST_LINES = 200
const MOST_VERSIONS = 10

const Names = z.array(z.string())
const Hits = z.array(z.object({ name: z.string(), line: Count, text: z.string() }))
const Hierarchy = z.object({
  rows: z.array(
    z.object({
      name: z.string(),
      depth: Count,
      package: z.string(),
      variables: Names,
      traits: Names,
    }),
  ),
  count: Count,
  users: Names,
})
const Uses = z.object({ readers: Names, writers: Names })
const Versions = z.object({
  count: Count,
  versions: z.array(z.object({ stamp: z.string(), source: z.string() })),
})

export async function searchSource(
  code: TopicCode,
  text: string,
  patterns: readonly string[] | undefined,
  signal?: AbortSignal,
): Promise<string> {
  if (/[\r\n]/.test(text)) throw new Problem('invalid', 'Search for the text of one line.')
  const packages = await loadedPackages(code, patterns)
  if (packages.length === 0) {
    const which = patterns ? `matches ${patterns.join(', ')}` : "is one of this folder's"
    throw new Problem('notFound', `No package in the image ${which}. Give packages, or "*".`)
  }
  const limits = { limit: MOST_LINES + 1, timeoutMs: SEARCH_TIMEOUT_MS }
  const request = { op: 'searchSource', text, packages, ...limits }
  const hits = await code.image.ask(NAVIGATOR, request, Hits, signal)
  const lines = hits
    .slice(0, MOST_LINES)
    .sort((one, other) => one.name.localeCompare(other.name))
    .map(({ name, line, text }) => `${name}:${line}: ${text}`)
  if (hits.length > MOST_LINES) lines.push('There are more. Narrow the text or the packages.')
  const where = packages.length > 5 ? `${packages.length} packages` : packages.join(', ')
  return [`Searched ${where}.`, ...(lines.length > 0 ? lines : ['No line has it.'])].join('\n')
}

export async function hierarchyOf(image: Image, owner: CodeRef): Promise<string> {
  const request = { op: 'hierarchy', ...owner, limit: MOST_LINES }
  const { rows, count, users } = await image.ask(NAVIGATOR, request, Hierarchy)
  const lines = rows.map(({ name, depth, package: home, variables, traits }) =>
    [
      `${'  '.repeat(depth)}${name} (${home})`,
      ...(variables.length > 0 ? [`| ${variables.join(' ')} |`] : []),
      ...(traits.length > 0 ? [`uses ${traits.join(', ')}`] : []),
    ].join(' '),
  )
  if (count > rows.length) lines.push(`And ${count - rows.length} more. Ask for a subclass.`)
  if (users.length > 0) lines.push(`Used by ${users.sort().join(', ')}.`)
  return lines.join('\n')
}

export async function usesOf(
  image: Image,
  owner: CodeRef,
  variable: string,
  kind: 'readers' | 'writers',
): Promise<string> {
  const uses = await image.ask(NAVIGATOR, { op: 'variableUses', ...owner, variable }, Uses)
  return uses[kind].sort().join('\n') || 'None.'
}

export async function versionsOf(image: Image, method: Required<CodeRef>): Promise<string> {
  const request = { op: 'methodVersions', ...method, limit: MOST_VERSIONS }
  const { count, versions } = await image.ask(NAVIGATOR, request, Versions)
  const texts = versions.map(({ stamp, source }, age) => {
    const heading = [age === 0 ? 'Current' : `${age} back`, stamp].filter(Boolean).join(', ')
    return `${heading}:\n${fromImageText(source)}`
  })
  if (count > versions.length) texts.push(`And ${count - versions.length} older.`)
  return texts.join('\n\n') || "The image's changes file has no version of this method."
}
