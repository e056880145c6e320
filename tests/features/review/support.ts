import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export function git(dir: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid']
  const env = { PATH: process.env.PATH, HOME: dir }
  return execFileSync('git', [...identity, ...args], { cwd: dir, env, stdio: 'pipe' }).toString()
}

export function write(dir: string, files: Record<string, string | Buffer>) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), contents)
  }
  return dir
}

export function commit(dir: string) {
  git(dir, 'add', '-A')
  git(dir, 'commit', '-m', 'Step')
  return dir
}

export function repository(dir: string, files: Record<string, string | Buffer>) {
  git(write(dir, files), 'init')
  return commit(dir)
}
