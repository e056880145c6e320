import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import which from 'which'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { commit, git, write } from '../review/support.ts'

export const IDENTITY = '[user]\nname = Test\nemail = test@example.invalid\n'

/** A stack whose PATH has git, and no `gh` but the stand-in. */
export async function gitStack() {
  const bin = mkdtempSync(join(tmpdir(), 'git-bin-'))
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const name of ['git', 'ps']) {
    const found = which.sync(name, { nothrow: true })
    if (found) symlinkSync(found, join(bin, name))
  }
  const env = { PATH: bin, GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOW_PROTOCOL: 'file:http' }
  const stack = await startStack({ codingAgents: [scripted], env })
  write(stack.dir, { '.gitconfig': IDENTITY })
  return {
    stack,
    /** Installs `gh` over this state of GitHub, or without one, removes it. */
    setGithub(state?: object) {
      rmSync(join(bin, 'gh'), { force: true })
      if (!state) return
      write(stack.dir, { 'github.json': JSON.stringify(state) })
      script(join(bin, 'gh'), `exec node '${join(import.meta.dirname, 'gh.mjs')}' "$@"`)
    },
    github: () => JSON.parse(readFileSync(join(stack.dir, 'github.json'), 'utf8')),
    /** A repository on `main`, pushed to a bare one. */
    project(name: string, files: Record<string, string> = { 'a.st': 'one\n' }) {
      const [dir, remote] = [join(stack.root, name), join(stack.dir, `${name}.git`)]
      git(stack.dir, 'init', '--bare', '-b', 'main', remote)
      git(write(dir, files), 'init', '-b', 'main')
      git(commit(dir), 'remote', 'add', 'origin', remote)
      git(dir, 'push', '-u', 'origin', 'main')
      return { dir, remote }
    },
    async stop() {
      await stack.stop()
      rmSync(bin, { recursive: true })
    },
  }
}

export function script(path: string, body: string) {
  mkdirSync(dirname(path), { recursive: true })
  write('/', { [path]: `#!/bin/sh\n${body}\n` })
  chmodSync(path, 0o755)
}

export const checkRun = (name, status, conclusion, detailsUrl = `https://ci.invalid/${name}`) => ({
  __typename: 'CheckRun',
  name,
  workflowName: 'CI',
  status,
  conclusion,
  detailsUrl,
})
