import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Stack } from '../../support/stack.ts'

/** Puts a shell script first on the stack's PATH. Returns a reader of its calls' arguments. */
export function standIn(stack: Stack, name: string, body = '') {
  const bin = join(stack.dir, 'bin')
  mkdirSync(bin, { recursive: true })
  if (!stack.env.PATH?.startsWith(bin)) stack.env.PATH = `${bin}:${stack.env.PATH}`
  const record = `printf '%s\\n' "$(printf '%s\\t' "$@")" >>"$0.calls"`
  writeFileSync(join(bin, name), `#!/bin/sh\n${record}\n${body}\n`, { mode: 0o700 })
  const calls = join(bin, `${name}.calls`)
  return () =>
    (existsSync(calls) ? readFileSync(calls, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t').slice(0, -1))
}
