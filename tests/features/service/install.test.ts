import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import which from 'which'
import { launchd } from '../../../runner/features/service/launchd.ts'
import { scratchStack } from '../../runner/cli/support.ts'
import { standIn } from './stand-ins.ts'

const ODD = 'a "b" \\ %h $HOME <é&>'

describe.runIf(process.platform === 'linux')('with systemd', () => {
  async function machine() {
    const stack = await scratchStack()
    Object.assign(stack.env, { WANTED: ODD, UNWANTED: 'secret' })
    const calls = standIn(stack, 'systemctl', '[ "$2" != show ] || echo active')
    const service = (...args: string[]) => stack.cli('service', ...args, '--json')
    return { stack, calls, service }
  }

  test('install, status and uninstall; a refused install keeps the unit that was there', async () => {
    const { stack, calls, service } = await machine()
    const [{ name, file, ...state }] = (await service('install', '--env', 'WANTED')).json
    expect(state).toMatchObject({ installed: true, running: true })
    expect(file).toBe(join(stack.dir, '.config/systemd/user', `${name}.service`))
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(calls().map(([, verb]) => verb)).toEqual(['daemon-reload', 'enable', 'restart', 'show'])
    const unit = readFileSync(file, 'utf8')
    expect(unit).toContain('Environment="WANTED=a \\"b\\" \\\\ %%h $HOME <é&>"')
    expect(unit).not.toContain('UNWANTED')

    standIn(stack, 'systemctl', 'echo Failed to connect to bus >&2; exit 1')
    expect(await service('install')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Failed to connect'),
    })
    expect(readFileSync(file, 'utf8')).toBe(unit)

    standIn(stack, 'systemctl')
    expect((await service('uninstall')).json).toEqual([{ name, removed: true }])
    expect(calls()).toContainEqual(['--user', 'disable', '--now', `${name}.service`])
    expect(existsSync(file)).toBe(false)
    expect((await service('status')).json).toMatchObject([{ installed: false, running: false }])
  })

  test.runIf(which.sync('systemd-analyze', { nothrow: true }))(
    'systemd finds no fault in a unit with odd paths',
    async () => {
      const { stack, service } = await machine()
      const [{ file }] = (await service('install', '--root', ODD, '--env', 'WANTED')).json
      const options = { env: stack.env, encoding: 'utf8' } as const
      const { status, stderr } = spawnSync('systemd-analyze', ['verify', file], options)
      expect(status).toBe(0)
      expect(stderr).not.toContain('pharo-relay')
    },
  )
})

test('launchd gets escaped text, and a loaded job is unloaded before it is replaced', async () => {
  const verbs: string[] = []
  let loaded = true
  const manager = launchd('job', { home: '/Users/me', uid: 501 }, async (_program, verb) => {
    if (verb !== 'print') verbs.push(verb)
    if (verb === (loaded ? 'bootstrap' : 'print')) throw new Error('refused')
    if (verb === 'bootout' || verb === 'bootstrap') loaded = verb === 'bootstrap'
    return '\tstate = running\n'
  })
  expect(manager.define({ argv: ['node', ODD], env: {} })).toContain('&#60;é&#38;&#62;</string>')
  expect(() => manager.define({ argv: ['\x1b'], env: {} })).toThrow('control character')
  await manager.start()
  expect(verbs).toEqual(['bootout', 'enable', 'bootstrap'])
  expect(await manager.isRunning()).toBe(true)
  await manager.stop()
  expect(await manager.isRunning()).toBe(false)
})
