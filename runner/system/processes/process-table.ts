import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { promisify } from 'node:util'

export interface ProcessRow {
  readonly pid: number
  readonly parent: number
  readonly group: number
  /** The environment that the process started with, if we may read it. */
  readonly environment: string
}

/** The living processes of a Unix system. */
export async function listProcesses(): Promise<ProcessRow[]> {
  return process.platform === 'linux' ? fromProc() : fromPs()
}

/** Small containers have no `ps`. These files are in memory, so reading them does not wait. */
function fromProc(): ProcessRow[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return pids.flatMap((pid) => {
    const stat = readOrEmpty(`/proc/${pid}/stat`)
    // The program's name comes first, in brackets, and may hold anything.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (!state || state === 'Z') return []
    const environment = readOrEmpty(`/proc/${pid}/environ`)
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), environment }]
  })
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'latin1')
  } catch {
    return ''
  }
}

async function fromPs(): Promise<ProcessRow[]> {
  const withEnvironment = process.platform === 'darwin' ? '-E' : '-e'
  const columns = ['pid=', 'ppid=', 'pgid=', 'state=', 'command='].flatMap((name) => ['-o', name])
  const { stdout } = await promisify(execFile)('/bin/ps', ['-axww', withEnvironment, ...columns], {
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* (.*)$/gm)].map(
    ([, pid, parent, group, environment = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      environment,
    }),
  )
}
