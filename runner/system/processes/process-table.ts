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
  return livePids().flatMap((pid) => {
    const stat = readOrEmpty(`/proc/${pid}/stat`)
    // The program's name comes first, in brackets, and may hold anything.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (!state || state === 'Z') return []
    const environment = readOrEmpty(`/proc/${pid}/environ`)
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), environment }]
  })
}

/** Each process's arguments, joined by spaces. Windows has no cheap way to tell, so it gives none. */
export async function listCommands(): Promise<{ pid: number; command: string }[]> {
  if (process.platform === 'win32') return []
  if (process.platform === 'linux') {
    return livePids().map((pid) => ({
      pid: Number(pid),
      command: readOrEmpty(`/proc/${pid}/cmdline`).replaceAll('\0', ' '),
    }))
  }
  const table = await ps('-o', 'pid=', '-o', 'command=')
  return [...table.matchAll(/^ *(\d+) (.*)$/gm)].map(([, pid, command = '']) => ({
    pid: Number(pid),
    command,
  }))
}

function livePids(): string[] {
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name))
}

async function ps(...args: string[]): Promise<string> {
  const options = { maxBuffer: Number.POSITIVE_INFINITY }
  return (await promisify(execFile)('/bin/ps', ['-axww', ...args], options)).stdout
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
  const table = await ps(withEnvironment, ...columns)
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* (.*)$/gm)].map(
    ([, pid, parent, group, environment = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      environment,
    }),
  )
}
