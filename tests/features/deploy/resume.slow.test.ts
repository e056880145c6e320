import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ACCOUNT } from '../../support/cloudflare.ts'
import { RELAY, succeed, transcriptOf, usedHome } from './support.ts'

test('a deploy that fails at each step in turn loses nothing, and is resumed and upgraded', async () => {
  const { cloud, stack } = await usedHome()
  const fails = async (message: string) => {
    const { code, stderr } = await stack.cli('deploy')
    expect(stderr).toContain(message)
    expect(code).toBe(1)
    expect((await stack.membership()).url).toBe(stack.url)
    expect(await readdir(join(stack.home, 'deploy'))).not.toContain('secrets.json')
  }
  cloud.refuse = /GET \/accounts$/
  await fails('did not confirm your login')
  cloud.refuse = /\/secrets$/
  await fails('whether the name pharo-relay is free')
  cloud.refuse = /^PUT/
  await fails('was not deployed')
  cloud.refuse = undefined
  cloud.subdomain = undefined
  await fails(`register one at https://dash.cloudflare.com/${ACCOUNT.id}/workers/onboarding`)
  cloud.subdomain = 'example'

  // The address is slow to resolve, and then the process dies in the middle of the copy.
  let connections = 0
  const doomed = stack.spawn(['deploy'])
  cloud.admit = () => {
    if (++connections === 7) doomed.child.kill('SIGKILL')
    return connections > 1
  }
  expect(await doomed.result()).toMatchObject({
    code: null,
    stderr: expect.stringContaining('Waiting for'),
  })
  cloud.admit = () => true

  // Work goes on locally meanwhile, and keeps the topics from moving.
  await stack.relay.start()
  await stack.runner.start()
  await succeed(stack, 'send', 'Counter', 'between two tries', '--wait')
  const transcript = await transcriptOf(stack)
  await fails('Stop `up`')
  await stack.runner.stop()
  // The key changes too, while this home is not looking.
  const other = ['--home', join(stack.dir, 'other')]
  await succeed(stack, 'join', await stack.pairingLink(), ...other)
  const lost = await stack.client()
  await succeed(stack, 'devices', 'revoke', lost.device.id, ...other)
  await stack.relay.stop()

  expect((await succeed(stack, 'deploy')).json).toMatchObject([{ url: RELAY, topics: 1 }])
  expect(await transcriptOf(stack)).toEqual(transcript)

  const secret = cloud.secretOf('pharo-relay')
  const { keys } = (await stack.membership()).keyring
  // The first key, and one for each revocation: before the first try, and between two.
  expect(keys).toHaveLength(3)
  const { runtime } = cloud.workers.get('pharo-relay') ?? {}
  await stack.runner.start()
  cloud.resets = ['/api/me', '/api/invitations']
  await succeed(stack, 'deploy')
  expect(cloud.workers.get('pharo-relay')?.runtime === runtime).toBe(false)
  expect(cloud.secretOf('pharo-relay')).toBe(secret)
  expect((await stack.membership()).keyring.keys).toEqual(keys)
  expect(await transcriptOf(stack)).toEqual(transcript)
  await succeed(stack, 'send', 'Counter', 'after the upgrade', '--wait')
})
