import { Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { Git } from '../../system/processes/git.ts'

const NAMED = 5

export interface Branch {
  /** Such as `main` or `origin/main`. */
  readonly name: string
  readonly ref: string
  readonly commit: string
  readonly isRemote: boolean
}

/** The local branches and then the remote ones, each with the most recently changed first. */
export async function listBranches(git: Git): Promise<Branch[]> {
  const flags = ['--sort=-committerdate', '--format=%(refname) %(objectname) %(symref)']
  const listed = await git.line('for-each-ref', ...flags, 'refs/heads', 'refs/remotes')
  const branches = listed.split('\n').flatMap((line) => {
    const [ref = '', commit, pointsTo] = line.split(' ')
    const name = ref.replace(/^refs\/\w+\//, '')
    const isRemote = ref.startsWith('refs/remotes/')
    return commit && !pointsTo ? { name, ref, commit, isRemote } : []
  })
  return branches.sort((a, b) => Number(a.isRemote) - Number(b.isRemote))
}

/** The name only picks from the list, so git never reads it as an option or an expression. */
export async function findBranch(git: Git, name: string): Promise<Branch> {
  const branches = await listBranches(git)
  const found = branches.find((branch) => branch.name === name)
  if (found) return found
  const names = branches.map((branch) => branch.name)
  const known = names.length > 0 ? `There is ${listNames(names, NAMED)}.` : 'Make a commit first.'
  throw new Problem('notFound', `The repository has no branch "${name}". ${known}`)
}

/** Undefined while HEAD is detached. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  return (await git.line('branch', '--show-current')) || undefined
}

/** Throws unless a branch of this name can be made. */
export async function checkNewBranch(git: Git, name: string): Promise<void> {
  const isWellFormed = await git.bytes('check-ref-format', `refs/heads/${name}`).then(
    () => true,
    () => false,
  )
  if (!isWellFormed || /^(-|HEAD$|@$)/.test(name)) {
    const rule = 'A name cannot start with a dash, or hold a space, two dots or any of ~^:?*[\\.'
    throw new Problem('invalid', `Git allows no branch named "${name}". ${rule}`)
  }
  // Git keeps branches as paths, so `fix` and `fix/cart` cannot both exist.
  const clash = (await listBranches(git)).find(
    (other) =>
      `${name}/`.startsWith(`${other.name}/`) ||
      (other.name.startsWith(`${name}/`) && !other.isRemote),
  )
  if (clash) {
    throw new Problem('conflict', `There is a branch "${clash.name}" already. Choose another name.`)
  }
}
