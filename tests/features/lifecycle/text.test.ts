import { appendFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { marked } from 'marked'
import { afterAll, expect, test } from 'vitest'
import { TextIndex } from '../../../runner/features/search/text-index.ts'
import { toMarkdown } from '../../../shared/features/export/markdown.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { findPhrase } from '../../../shared/support/match.ts'

const dir = mkdtempSync(join(tmpdir(), 'search-'))
afterAll(() => rmSync(dir, { recursive: true }))
const indexAt = (name) =>
  new TextIndex(join(dir, name), systemClock, (message) => expect.fail(message))

test.each([
  ['Un Éléphant gris', 'ELEPHANT', 'Éléphant'],
  ['cafe\u0301 noir', 'café', 'café'],
  ['ß ﬁ 😀 Straße', 'strasse', 'Straße'],
  ['ΟΔΟΣ', 'οδός', 'ΟΔΟΣ'],
  ['İstanbul', 'istanbul', 'İstanbul'],
  ['at:\n\tput:', ' at: put: ', 'at: put:'],
  ['anything', '.*', undefined],
  ['がき', 'か', undefined],
])('in %j, %j finds %j', (text, phrase, match) => {
  expect(findPhrase(text, phrase)?.match).toBe(match)
})

test('a phrase is found once, wherever its message was cut into segments', async () => {
  const text = 'Le 😀 cafe\u0301  crème est servi'
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: text.length - 1 }))
  const property = fc.asyncProperty(cuts, async (places) => {
    const index = indexAt('cut')
    const offsets = [0, ...places.sort((a, b) => a - b)]
    for (const [n, offset] of offsets.entries()) {
      index.add({ kind: 'agent', item: 1, at: 1, offset, text: text.slice(offset, offsets[n + 1]) })
      index.add({ kind: 'system', item: 2 + n, at: 1, level: 'info', text: 'between' })
    }
    expect(await index.find('😀 Cafe creme', 5)).toMatchObject([{ item: 1 }])
    await index.erase()
  })
  await fc.assert(property, { numRuns: 40 })
})

test('a line that a crash cut short hides nothing else, and the newest hits are kept', async () => {
  const index = indexAt('torn')
  appendFileSync(join(dir, 'torn'), '\n{"item":0,"te')
  for (const item of [1, 2, 3]) index.add({ kind: 'system', item, at: 1, level: 'info', text: 'x' })
  expect(await index.find('x', 9)).toHaveLength(3)
  expect(await index.find('x', 2)).toMatchObject([{ item: 2 }, { item: 3 }])
})

test('no text adds markup to a Markdown export', async () => {
  const unit = fc.constantFrom(
    '```',
    '````',
    '\n',
    '\r',
    '# x',
    '<script>',
    '![a](b)',
    '\\',
    ' ',
    '~~~',
  )
  const property = fc.asyncProperty(fc.string({ unit, minLength: 1 }), async (text) => {
    const topic = {
      id: 'a',
      title: text,
      agent: text,
      status: 'initial' as const,
      packages: [],
      createdAt: '',
      unreadableRows: 0,
    }
    async function* items() {
      yield { id: 1, kind: 'agent' as const, at: '', text, by: text }
      yield { id: 2, kind: 'human' as const, at: '', text: 'last' }
    }
    let markdown = ''
    for await (const piece of toMarkdown(topic, items())) markdown += piece
    const tags = (await marked(markdown)).match(/(?<=<)\w+/g)
    expect(tags?.join(' ')).toBe('h1 ul li h2 pre code h2 pre code')
  })
  await fc.assert(property, { numRuns: 200 })
})
