import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { processesIn } from './machine.ts'

const MOST_KILLS = 40

/** The paths in a folder, with the random parts of their names left out. */
function shapeOf(dir: string) {
  try {
    const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' })
    return paths.map((path) => path.replace(/[\w-]*\d[\w-]*|[\w-]{16,}/g, '*'))
  } catch {
    return []
  }
}

test.runIf(process.platform === 'linux')(
  'a first `up` that is killed at each new file in its home starts in the end',
  { timeout: 600_000 },
  async () => {
    const stack = await startStack({ relay: false, codingAgents: [scripted] })
    onTestFinished(() => stack.stop())
    const seen = new Set<string>()
    let kills = 0
    for (; ; kills++) {
      const up = stack.spawn(['up', '--port', '0', '--root', stack.root, '--json'])
      const isAtNewStep = () => shapeOf(stack.home).some((path) => !seen.has(path))
      while (up.child.exitCode === null && !up.stdout && !isAtNewStep()) await sleep(2)
      expect(up.child.exitCode, up.stderr).toBeNull()
      if (up.stdout) {
        await stack.cli('topic', 'new', '--title', 'First', '--agent', 'scripted')
        const { stdout, stderr } = await stack.cli('send', 'First', 'hello', '--wait')
        expect(stdout, stderr).toContain('echo: hello')
      }
      const hadStarted = up.stdout !== ''
      await up.kill('SIGKILL')
      if (hadStarted) break
      expect(kills).toBeLessThan(MOST_KILLS)
      for (const path of shapeOf(stack.home)) seen.add(path)
    }
    process.stdout.write(`The first start was killed ${kills} times\n`)
    expect(kills).toBeGreaterThan(2)
    await expect.poll(() => processesIn(stack.dir)).toEqual([])
  },
)
