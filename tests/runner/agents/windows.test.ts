// No Windows is involved: the platform's name is faked, and scripts stand in for cmd.exe and
// taskkill. That shows how a `.cmd` is found and what cmd.exe is asked to run, and no more.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { scripted } from '../../support/scripted-agent.ts'
import { Bench } from './bench.ts'

// Libraries read the platform as they load.
const platform = vi.hoisted(() => {
  const real = process.platform
  Object.defineProperty(process, 'platform', { value: 'win32' })
  return real
})
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }))

test.skipIf(platform === 'win32')(
  'a .cmd is found, and run with its arguments quoted',
  async () => {
    vi.stubEnv('TEMP', process.env.TMPDIR ?? '/tmp')
    const bench = new Bench([{ name: 'shim', command: ['my-agent', 'a&b'] }])
    const bin = join(bench.root, 'npm folder')
    const comspec = join(bench.root, 'cmd.exe')
    const asked = join(bench.root, 'asked')
    const agent = scripted.command.map((word) => `'${word}'`).join(' ')
    mkdirSync(bin)
    writeFileSync(join(bin, 'my-agent.cmd'), '@echo off\r\n')
    writeFileSync(comspec, `#!/bin/sh\nprintf '%s\\n' "$@" > '${asked}'\nexec ${agent}\n`, {
      mode: 0o755,
    })
    writeFileSync(join(bin, 'taskkill'), '#!/bin/sh\nkill "$2"\n', { mode: 0o755 })
    await bench.useEnv({ PATH: bin, PATHEXT: '.cmd', comspec }).start('shim')

    expect((await bench.prompt('hello')).reason).toBe('done')
    // With /s, cmd.exe strips the outer quotes; the inner ones keep the space and the & as text.
    const line = `""${bin}/my-agent.cmd" "a&b""`
    expect(readFileSync(asked, 'utf8').trim().split('\n').slice(-3)).toEqual(['/s', '/c', line])
  },
)
