import { expect, test } from 'vitest'
import { expectMissingFiles, expectPageHeaders, PAGES } from '../../access/page-headers.ts'
import { RELAY, succeed, transcriptOf, usedHome } from './support.ts'

test('deploy moves a home to Cloudflare, where up carries on with its topics', async () => {
  const { cloud, stack, transcript } = await usedHome()
  const { json, stdout, stderr } = await succeed(stack, 'deploy')
  expect(json).toMatchObject([{ url: RELAY, topics: 1, link: expect.stringContaining(RELAY) }])
  expect(cloud.secretOf('pharo-relay')).toMatch(/^\S{20,}$/)
  expect(stdout + stderr).not.toContain(cloud.secretOf('pharo-relay'))
  expect((await stack.membership()).keyring.epoch).toBe(2)
  for (const path of [...PAGES, '/sw.js']) {
    const page = await cloud.get('pharo-relay', path)
    await page.text()
    expectPageHeaders(Object.fromEntries(page.headers))
  }
  await expectMissingFiles((path) => cloud.get('pharo-relay', path))

  const up = stack.spawn(['up', '--no-open'])
  await up.printed('Scan the code')
  await succeed(stack, 'send', 'Counter', 'after the move', '--wait')
  const after = await transcriptOf(stack)
  expect(after.slice(0, transcript.length)).toEqual(transcript)
  expect(after[transcript.length]).toMatchObject({ kind: 'human', text: 'after the move' })
})
