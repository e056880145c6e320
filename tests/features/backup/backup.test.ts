import { readFile, stat } from 'node:fs/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Attachment } from '../../../shared/protocol/attachment.ts'
import { hasScript, inTerminal } from '../../runner/cli/support.ts'
import type { Stack } from '../../support/stack.ts'
import { openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { fillAndBackUp, large, newMachine, PASSPHRASE, say, startSource } from './source.ts'

let source: Stack
let file: string
let original
let attachment: Attachment
let transcript: readonly unknown[]

beforeAll(async () => {
  source = await startSource()
  ;({ file, original, attachment, transcript } = await fillAndBackUp(source))
})
afterAll(() => source?.stop())

test('on a new machine the transcripts are the same, and a topic takes a further prompt', async () => {
  const target = await newMachine()
  const restored = await target.cli('restore', file, '--port', '0', '--json')
  expect(restored.json, restored.stderr).toMatchObject([{ topics: 1, root: target.root }])
  await target.relay.start()
  await target.runner.start()
  const topic = await openTopic(await target.client(), original.info)
  expect(topic.items.value).toEqual(transcript)
  expect(
    Buffer.from(await topic.readBlob(attachment.blob))
      .subarray(8)
      .equals(large),
  ).toBe(true)
  expect(await runTurn(topic, say('toast'))).toMatchObject({ reason: 'done' })
  expect(textsOf(topic, 'agent')).toEqual(['marmalade', 'butter', 'toast'])
  expect(topic.head.value.card?.dir).toBe(original.dir.replace(source.root, target.root))
  expect((await target.cli('search', 'marmalade', '--json')).json).not.toEqual([])
})

test('the file is private, and is never written over', async () => {
  const before = await readFile(file)
  expect((await stat(file)).mode & 0o077).toBe(0)
  expect((await source.cli('backup', file)).stderr).toContain('already exists')
  expect((await readFile(file)).equals(before)).toBe(true)
})

test.runIf(hasScript)('a terminal asks for the passphrase twice, and never shows it', async () => {
  const typing = source.spawn(['backup', 'typed'], { PHARO_RELAY_PASSPHRASE: '' }, inTerminal)
  for (const question of ['A passphrase for the backup:', 'The same again:']) {
    await typing.printed(question)
    typing.child.stdin.write(`${PASSPHRASE}\r`)
  }
  const { stdout } = await typing.result()
  expect(stdout).toContain('Saved 1 topic')
  expect(stdout).not.toContain(PASSPHRASE)
})
