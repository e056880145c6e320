import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

export interface Process {
  readonly pid: number
  readonly parent: number
  readonly argv: string[]
}

/** The processes that work in `dir`: those that the soak started, and all that they did. */
export function processesIn(dir: string): Process[] {
  return readdirSync('/proc').flatMap((name) => {
    try {
      if (!/^\d+$/.test(name) || !`${readlinkSync(`/proc/${name}/cwd`)}/`.startsWith(`${dir}/`)) {
        return []
      }
      const argv = readFileSync(`/proc/${name}/cmdline`, 'utf8').split('\0')
      return [{ pid: Number(name), parent: statusField(Number(name), 'PPid'), argv }]
    } catch {
      // It has just ended, or is another user's.
      return []
    }
  })
}

export function residentBytes(pid: number) {
  return statusField(pid, 'RssAnon') * 1024
}

export function openFiles(pid: number) {
  return readdirSync(`/proc/${pid}/fd`).length
}

function statusField(pid: number, name: string) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1])
}
