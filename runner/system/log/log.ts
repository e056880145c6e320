import { appendFileSync, existsSync, mkdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { LinkState } from '../../../shared/link/link.ts'
import type { EndReason } from '../../../shared/protocol/entries.ts'
import { renameFileSync } from '../files/rename.ts'
import type { LoggedError } from './trouble.ts'

/** The events that can be logged. No field takes free text, so there is nothing to redact. */
type LogEvent =
  | { event: 'started'; version: string; node: string }
  | { event: 'stopped' }
  | ({ event: 'failed' | 'crashed' | 'warning' } & LoggedError)
  | ({ event: 'link'; phase: LinkState['phase'] } & LoggedError)
  | { event: 'turnStarted'; topic: string; turn: string }
  | { event: 'turnEnded'; topic: string; turn: string; reason: EndReason }

export type Log = (event: LogEvent) => void

const BOUNDS = { fileBytes: 1_000_000, olderFiles: 3 }

export function logFileOf(home: string): string {
  return join(home, 'logs', 'runner.log')
}

/** Appends lines of JSON. It writes at once, so that the last line before a crash is there. */
export function fileLog(path: string, { fileBytes, olderFiles } = BOUNDS): Log {
  return (event) => {
    const line = `${JSON.stringify({ at: new Date().toISOString(), pid: process.pid, ...event })}\n`
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0
      if (size + Buffer.byteLength(line) > fileBytes) rotate(path, olderFiles)
      appendFileSync(path, line, { mode: 0o600 })
    } catch {
      // A full disk must not stop the runner for the sake of its log. The journal reports it.
    }
  }
}

function rotate(path: string, olderFiles: number): void {
  for (let age = olderFiles; age > 0; age--) {
    const newer = age === 1 ? path : `${path}.${age - 1}`
    if (existsSync(newer)) renameFileSync(newer, `${path}.${age}`)
  }
}
