import { randomBytes } from 'node:crypto'
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PNG } from 'pngjs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, textsOf } from '../../support/topics.ts'

const agentCapabilities = { promptCapabilities: { embeddedContext: true, image: true } }
const replies = { initialize: { result: { protocolVersion: 1, agentCapabilities } } }
const capable = { ...scripted, env: { SCRIPTED_REPLIES: JSON.stringify(replies) } }
const RECORD = `${script([{ blocks: 'blocks.json' }])}\n`
const BUSY = script([{ waitFor: 'go' }])

let stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents: [capable], settings: { maxAttachmentSize: 100 } })
  client = await stack.client()
})
afterAll(() => stack?.stop())

const given = async (dir) => JSON.parse(await readFile(join(dir, 'blocks.json'), 'utf8')).slice(1)

async function send(topic, attachments) {
  const sent = topic.prompt(RECORD, { attachments })
  await sent.settled
  return topic.turnEnd(sent.id)
}

async function busyTopic() {
  const made = await newTopic(client)
  await made.topic.prompt(BUSY).settled
  return made
}

test('the runner cuts text that a device did not, and tells both user and agent', async () => {
  const { topic, dir } = await newTopic(client)
  await send(topic, [await topic.attach('long.txt', new Blob(['語'.repeat(50)]))])
  const [{ resource }] = await given(dir)
  const cut = '[long.txt] was cut to the first 99 B of 150 B.'
  expect(resource.text).toBe(`${'語'.repeat(33)}\n\n${cut} The rest was not sent.`)
  expect(textsOf(topic, 'system')).toContainEqual(expect.stringContaining(cut))
})

test('an image goes as an image, and other files are saved without overwriting', async () => {
  const { topic, dir } = await newTopic(client)
  const png = PNG.sync.write(new PNG({ width: 2, height: 2 }))
  const data = Buffer.from([1, 2, 0, 0, 3])
  await mkdir(join(dir, 'attachments'))
  await writeFile(join(dir, 'attachments/data.bin'), 'mine')
  await send(topic, [
    await topic.attach('shot', new Blob([png])),
    await topic.attach('data.bin', new Blob([data])),
    await topic.attach('../../out.bin', new Blob([data])),
  ])
  const [image, link] = await given(dir)
  expect(image).toEqual({ type: 'image', mimeType: 'image/png', data: png.toString('base64') })
  expect(link.text).toContain(join(dir, 'attachments/data-2.bin'))
  expect(await readFile(join(dir, 'attachments/data-2.bin'))).toEqual(data)
  expect(await readFile(join(dir, 'attachments/data.bin'), 'utf8')).toBe('mine')
  expect(await readdir(join(dir, 'attachments'))).toContain('_._.._out.bin')
})

test('a folder that is a link is not followed, and the turn says why', async () => {
  const { topic, dir } = await newTopic(client)
  const elsewhere = join(stack.dir, 'elsewhere')
  await mkdir(elsewhere)
  await symlink(elsewhere, join(dir, 'attachments'), 'junction')
  const end = await send(topic, [await topic.attach('a.bin', new Blob([new Uint8Array(9)]))])
  expect(end).toMatchObject({ reason: 'failed', detail: expect.stringContaining('a link') })
  expect(await readdir(elsewhere)).toEqual([])
})

test('`send --attach` takes files, and sends nothing if one is missing', async () => {
  const { topic, dir } = await newTopic(client)
  await writeFile(join(stack.dir, 'notes.txt'), `\uFEFF${'é'.repeat(60)}`, 'utf16le')
  await writeFile(join(stack.dir, 'empty.txt'), '')
  const flags = ['--attach', 'notes.txt', '--attach', 'empty.txt']
  const missing = await stack.cli('send', topic.id, 'lost', ...flags, '--attach', 'nothing.txt')
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing.txt') })
  const sent = await stack.cli('send', topic.id, RECORD, ...flags, '--wait')
  expect(sent.stderr).toContain('notes.txt was cut to the first 100 B of 122 B.')
  const texts = (await given(dir)).map(({ resource }) => resource.text.split('\n')[0])
  expect(texts).toEqual(['é'.repeat(49), ''])
  expect(textsOf(topic, 'human')).toEqual([`${RECORD} [notes.txt] [empty.txt]`])
})

test('the command line lists, edits, withdraws and overtakes what waits', async () => {
  const { topic } = await busyTopic()
  const attachments = [await topic.attach('a.txt', new Blob(['a']))]
  const [one, two, three] = ['one', 'two', 'three'].map((text) =>
    topic.prompt(text, { attachments }),
  )
  await three.accepted
  expect((await stack.cli('queue', 'edit', topic.id, one.id.slice(0, 8), 'uno')).code).toBe(0)
  expect((await stack.cli('queue', 'withdraw', topic.id, two.id)).code).toBe(0)
  expect((await stack.cli('queue', topic.id, '--json')).json).toMatchObject([
    { text: 'uno', state: 'queued', attachments: [] },
    { text: 'three [a.txt]', attachments: ['a.txt'] },
  ])
  await stack.cli('send', topic.id, 'urgent', '--now')
  await topic.turnEnd(three.id)
  expect(textsOf(topic, 'human')).toEqual([BUSY, 'urgent', 'uno', 'three [a.txt]'])
})

test('an edit that comes too late is refused and kept, and can be sent anew', async () => {
  const { topic, dir } = await busyTopic()
  const sent = topic.prompt('first words')
  await sent.accepted
  const pending = await topic.until(() => topic.pending.value.find(({ id }) => id === sent.id))
  await writeFile(join(dir, 'go'), '')
  await topic.turnEnd(sent.id)
  await expect(topic.edit(pending, 'late').accepted).rejects.toThrow('already taken')
  expect(topic.pending.value).toMatchObject([{ state: 'refused', prompt: { text: 'late' } }])
  await topic.turnEnd(topic.edit(topic.pending.value[0], 'anew').id)
  expect(textsOf(topic, 'human')).toEqual([BUSY, 'first words', 'anew'])
  expect(topic.pending.value).toEqual([])
})

test('an upload outlasts the relay being killed halfway', async () => {
  const { topic, dir } = await newTopic(client)
  const data = randomBytes(1024 * 1024)
  const shares = []
  let restarted
  const attachment = await topic.attach('big.bin', new Blob([data]), {
    onProgress(share) {
      shares.push(share)
      if (share === 0.25) restarted = stack.relay.restart()
    },
  })
  await restarted
  await send(topic, [attachment])
  expect(shares).toEqual([0.25, 0.5, 0.75, 1])
  expect(data.equals(await readFile(join(dir, 'attachments/big.bin')))).toBe(true)
})
