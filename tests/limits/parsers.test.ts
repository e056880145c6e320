import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitBatch } from '../../runner/topics/channel/seal-batch.ts'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { findMentions, formatMention, mentionBeingTyped } from '../../shared/smalltalk/mentions.ts'
import {
  canonicalOf,
  parseTonel,
  putHeader,
  putMethods,
} from '../../shared/smalltalk/tonel/index.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import { lex } from '../../web/markdown/lex.ts'
import { MemoryVolume } from '../support/memory-volume.ts'
import { damagedJson, damagedValue } from './damage.ts'

const RUNS = { numRuns: Number(process.env.INPUTS ?? 1000) }
const soupOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((chosen) => chosen.join(''))

/** What `read` gives, or undefined if it refuses. Any other error fails the test. */
function unlessRefused<T>(read: () => T, refusal: RegExp) {
  try {
    return read()
  } catch (error) {
    expect(error).toBeInstanceOf(Problem)
    expect(error.message).toMatch(refusal)
    return undefined
  }
}

test('Tonel with any properties is refused by line, or means the same once written back', () => {
  const ston = (value) =>
    JSON.stringify(value ?? null)
      .replaceAll('"', "'")
      .replaceAll('null', 'nil')
  const properties = damagedValue([
    { name: 'Foo', superclass: 'Object', package: 'P', tag: 'T', category: 'P-T' },
    { name: 'Foo', package: 'P', tag: 'T', traits: 'TBar', classTraits: 'TBar classTrait' },
  ])
  const body = soupOf('[', ']', '#(', ')', '$', "'", '"', ' x', '\r', '\n', 'é', ' y')
  const meanings = ({ header, methods }) => [header, ...methods].map(canonicalOf)
  const parse = (text) => parseTonel(text, 'f')
  fc.assert(
    fc.property(properties, damagedValue([{ category: 'a' }]), body, (head, method, source) => {
      const text = `Class ${ston(head)}\n${ston(method)}\nFoo >> a [${source}]`
      const file = unlessRefused(() => parse(text), /^f, line \d+: /)
      if (!file) return
      for (const written of [
        putHeader(file, file),
        ...file.methods.map((each) => putMethods(file, [each])),
      ]) {
        expect(meanings(parse(written))).toEqual(meanings(file))
      }
    }),
    RUNS,
  )
})

test('whatever is found as a mention in any text is found again once it is spelled out', () => {
  const text = soupOf(
    '@',
    ' @Foo',
    '@É>>',
    '>>',
    ' class',
    ' ',
    '#',
    'at:',
    'x',
    '+',
    ',',
    '?',
    '😀',
    '\ud800',
  )
  fc.assert(
    fc.property(text, fc.nat(40), (text, caret) => {
      for (const { ref } of findMentions(text)) {
        expect(findMentions(formatMention(ref)).map((found) => found.ref.className)).toEqual([
          ref.className,
        ])
      }
      const typing = mentionBeingTyped(text, caret)
      if (typing) expect(text.slice(typing.start, caret)).toBe(typing.typed)
    }),
    RUNS,
  )
})

test('a journal with any damaged line is refused untouched, or opens and can be written to', () => {
  const batch = { entries: [1], head: { a: 1 }, settled: [{ id: 'c', outcome: {} }], parts: [] }
  const snapshot = { version: 1, acknowledged: 2, head: {}, taken: ['b'], local: {}, lastItem: 3 }
  const step = { batch, taken: ['c'], local: { a: 1 }, lastItem: 4 }
  const lines = fc.oneof(
    fc.tuple(damagedJson([snapshot]), fc.constant(JSON.stringify(step))),
    fc.tuple(fc.constant(JSON.stringify(snapshot)), damagedJson([step])),
  )
  fc.assert(
    fc.property(lines, (lines) => {
      const volume = new MemoryVolume()
      const bytes = toUtf8(`${lines.join('\n')}\n`)
      volume.files.set('j', bytes)
      const journal = unlessRefused(() => new Journal(volume, 'j'), /damaged at line|newer/)
      if (!journal) return void expect(volume.files.get('j')).toBe(bytes)
      journal.append({ batch: { ...batch, entries: ['new'] } }, false)
      journal.compact()
      const reopened = new Journal(volume, 'j')
      expect(reopened.takeForSending(reopened.lastSeq).entries).toEqual(['new'])
    }),
    RUNS,
  )
})

test.each([
  ['quotes', (count) => `${'> '.repeat(count)}a`, 32, 33],
  [
    'table cells',
    (count) => `${'|a'.repeat(count)}\n${'|-'.repeat(count)}\n${'a\n'.repeat(count)}`,
    5,
    50,
  ],
])('Markdown with too many %s is shown as it was written', (_, make, within, past) => {
  expect(lex(make(within))[0].type).not.toBe('html')
  expect(lex(make(past))).toMatchObject([{ type: 'html', raw: make(past) }])
})

test('a paragraph with too many marks is shown as it was written, and its neighbours are not', () => {
  const [heading, , within, , past] = lex(`# A\n\n${'*a* '.repeat(250)}\n\n${'*a* '.repeat(251)}`)
  expect([heading.type, within.tokens[0].type, past.tokens[0].type]).toEqual([
    'heading',
    'em',
    'html',
  ])
})

test('of a batch that the relay would refuse, only what is too large is left out', () => {
  const huge = 'é'.repeat(600_000)
  const small = { kind: 'system', item: 1, at: 1, level: 'info', text: 'small' }
  const fitted = fitBatch({
    entries: [small, { ...small, item: 2, text: huge }],
    head: { plan: [huge], usage: 1 },
    settled: [
      { id: 'a', outcome: { value: huge } },
      { id: 'b', outcome: {} },
    ],
    parts: [],
  })
  expect(fitted.entries).toMatchObject([
    small,
    { item: 2, text: expect.stringMatching(/too large/) },
  ])
  expect(fitted.head).toEqual({ usage: 1 })
  expect(fitted.settled.map(({ outcome }) => outcome.problem?.code)).toEqual([
    'tooLarge',
    undefined,
  ])
})
