import { listNames } from '../../support/text.ts'
import type { Commit, GitStatus, PullRequest, Push, UncommittedFile } from './schema.ts'

export const STALE_CHECKS = 'These checks ran on another commit than the one that the topic has.'

const VERBS = { added: 'Add', changed: 'Change', removed: 'Remove' }

/** Such as "2 ahead of origin/main, 1 behind". Empty if there is nothing to compare with. */
export function describeDistance({ against, ahead, behind }: GitStatus): string {
  if (!against) return ''
  if (ahead === 0) return behind === 0 ? `Level with ${against}` : `${behind} behind ${against}`
  return `${ahead} ahead of ${against}${behind === 0 ? '' : `, ${behind} behind`}`
}

export function describeCommit({ commit, branch, subject, changed }: Commit): string {
  const files = changed === 1 ? '1 file' : `${changed} files`
  return `Committed ${files} to ${branch} as ${commit.slice(0, 7)}: ${subject}`
}

export function describePush({ remote, branch, upToDate }: Push): string {
  return upToDate ? `${remote} already has all of ${branch}.` : `Pushed ${branch} to ${remote}.`
}

/** Whether a new pull request would only repeat this one. */
export function coversBranch({ state, stale }: PullRequest): boolean {
  return state === 'open' || state === 'draft' || (state === 'merged' && !stale)
}

/** The topic's title says why, and the body says which classes and files. */
export function suggestMessage(title: string, files: readonly UncommittedFile[]): string {
  const lines = Object.entries(VERBS).flatMap(([change, verb]) => {
    const names = files.filter((file) => file.change === change).map(({ path }) => nameOf(path))
    return names.length > 0 ? [`${verb} ${listNames([...new Set(names)])}.`] : []
  })
  return [title, lines.join('\n')].filter(Boolean).join('\n\n')
}

/** The class, method or package that a Tonel or FileTree file holds, or else its path. */
function nameOf(path: string): string {
  const method = /([^/]+)\.(?:class|trait|extension)\/(instance|class)\/([^/]+)\.st$/.exec(path)
  if (method) {
    const [, owner, side, selector = ''] = method
    return `${owner}${side === 'class' ? ' class' : ''}>>${selector.replaceAll('.', ':')}`
  }
  const definition = /([^/]+)(?:\.(?:class|trait|extension)(?:\.st|\/[^/]+)|\/package\.st)$/
  return definition.exec(path)?.[1] ?? path
}
