import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { listProcesses, type ProcessRow } from './process-table.ts'

/** A child process and all that it starts. */
export interface ProcessTree {
  /**
   * The name of a variable that every process of the tree inherits. It identifies commands that
   * have left their group and lost their parent, as those of Claude Code and OpenCode do.
   */
  readonly mark: string
  /** The first process, which leads a group of its own. */
  readonly leader?: number
}

const POLL_MS = 50
const POLLS_BEFORE_KILL = 30
const POLLS_AT_MOST = 60

export function newMark(): string {
  return `SUPERVISED_TREE_${randomBytes(12).toString('hex')}`
}

/**
 * Asks every process of the tree to end, and kills the rest after a grace period. `askNicely` runs
 * first, after the tree's members have been listed.
 */
export async function endTree(tree: ProcessTree, askNicely?: () => Promise<void>): Promise<void> {
  // On Windows a tree can be found only while its first process lives.
  if (process.platform === 'win32') return endWindowsTree(tree)
  const asked = new Set<number>()
  let members = new Set<number>()
  if (askNicely) {
    members = membersOf(tree, await listProcesses().catch(() => []), members)
    await askNicely()
  }
  for (let poll = 0; poll < POLLS_AT_MOST; poll++) {
    const table = await listProcesses().catch(() => undefined)
    if (!table) return tree.leader ? signal(-tree.leader, 'SIGKILL') : undefined
    members = membersOf(tree, table, members)
    if (members.size === 0) return
    for (const pid of members) {
      if (poll >= POLLS_BEFORE_KILL) signal(pid, 'SIGKILL')
      else if (!asked.has(pid)) signal(pid, 'SIGTERM')
      asked.add(pid)
    }
    await sleep(POLL_MS)
  }
}

/** `known` remembers members whose parent has since ended. */
function membersOf(
  { mark, leader }: ProcessTree,
  table: readonly ProcessRow[],
  known: ReadonlySet<number>,
): Set<number> {
  const roots = table.filter(
    (row) => known.has(row.pid) || row.group === leader || row.environment.includes(`${mark}=`),
  )
  const members = new Set(roots.map((row) => row.pid))
  // A Set's iterator also visits what is added on the way.
  for (const pid of members) {
    for (const row of table) if (row.parent === pid) members.add(row.pid)
  }
  return members
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has ended since the table was read.
  }
}

async function endWindowsTree({ leader }: ProcessTree): Promise<void> {
  if (!leader) return
  await new Promise((resolve) => {
    execFile('taskkill', ['/pid', String(leader), '/t', '/f'], { windowsHide: true }, resolve)
  })
}
