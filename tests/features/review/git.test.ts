import { tmpdir } from 'node:os'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Git } from '../../../runner/system/processes/git.ts'

test('a machine without git is told to install it', async () => {
  vi.stubEnv('PATH', '/nowhere')
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(new Git(tmpdir()).line('version')).rejects.toThrow('Install it')
})
