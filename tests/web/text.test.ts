import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withoutFormatting } from '../../shared/support/match.ts'
import { grammarFor } from '../../web/code/grammars.ts'
import { Pieces } from '../../web/code/pieces.ts'
import { scan } from '../../web/code/scan.ts'
import { AnswerTarget, REACTION_MS } from '../../web/composer/answer-target.ts'
import { BlockStream } from '../../web/markdown/block-stream.ts'
import { definedLinks, lex } from '../../web/markdown/lex.ts'
import { inGroups, Sections } from '../../web/markdown/sections.ts'
import { safeHref } from '../../web/markdown/text.ts'
import { splitAtFences } from '../../web/transcript/fences.ts'

const smalltalk = (source: string) =>
  scan(source, grammarFor('Smalltalk') ?? []).flatMap(({ kind, text }) =>
    kind ? [`${kind} ${text}`] : [],
  )

test('Smalltalk is told apart token by token', () => {
  expect(
    smalltalk(
      `at: i "it's" \n| a b |\na:=$' -> 'it''s'. ^ self do: [ :x | #at:put: , 16r1F , Bag ]`,
    ),
  ).toEqual([
    'selector at:',
    `comment "it's"`,
    'variable | a b |',
    'keyword :=',
    "string $'",
    "string 'it''s'",
    'keyword ^',
    'keyword self',
    'selector do:',
    'variable :x',
    'literal #at:put:',
    'literal 16r1F',
    'class Bag',
  ])
  expect(smalltalk('a | b | selfish')).toEqual([])
})

test('highlighting never changes the text', () => {
  const source = fc.string({ unit: fc.constantFrom(...`ab Z1$#'"|:=[\\/*\n😀`) })
  fc.assert(
    fc.property(source, fc.constantFrom('st', 'ts', 'sh', 'diff'), (text, language) => {
      expect(
        scan(text, grammarFor(language) ?? [])
          .map((token) => token.text)
          .join(''),
      ).toBe(text)
    }),
  )
})

test('pieces of code have the colours of the whole, however it arrives', () => {
  const word = fc.constantFrom(...`ab Z1$#'"|:=[\\\`\n\n\n`, '/*', '*/', '//', '| a |', 'self')
  const source = fc.string({ unit: word, minLength: 1500, maxLength: 3000 })
  const arrival = [fc.constantFrom('st', 'ts', 'sh'), fc.integer({ min: 20, max: 900 })] as const
  let cut = 0
  fc.assert(
    fc.property(source, ...arrival, (text, language, step) => {
      const grammar = grammarFor(language) ?? []
      const colours = (part: string) =>
        scan(part, grammar).flatMap(({ text, kind }) => Array(text.length).fill(kind))
      const cutter = new Pieces(grammar)
      for (let end = 0; end < text.length; end += step) cutter.read(text.slice(0, end))
      const pieces = cutter.read(text).map((piece) => piece.text)
      cut += pieces.length - 1
      expect(pieces.join('')).toBe(text)
      expect(pieces.flatMap(colours)).toEqual(colours(text))
    }),
    { numRuns: 40 },
  )
  expect(cut).toBeGreaterThan(40)
})

test('only the start of very long code is coloured', () => {
  const pieces = new Pieces(grammarFor('st')).read('^ self\n'.repeat(8000))
  const coloured = pieces.filter(({ isPlain }) => !isPlain).map(({ text }) => text)
  expect(coloured.join('').length).toBeCloseTo(50_000, -3)
  expect(pieces.at(-1)?.isPlain).toBe(true)
})

test.each([
  ['a\n```st\nb\n```\nc', ['a\n', 'b\n', 'c']],
  ['````\n```\n````', ['', '```\n', '']],
  ['a\n```\nnever closed', ['a\n```\nnever closed']],
  ['in ```a``` line', ['in ```a``` line']],
])('the fences of the prompt %j', (text, parts) => {
  expect(splitAtFences(text)).toEqual(parts)
})

test('Markdown that arrives in pieces has the blocks of the whole', () => {
  const block = fc.constantFrom(
    '# Title',
    'Some *text*',
    '1. one\n\n2. two',
    '- a\n  - b',
    '```st\n1\n\n2\n```',
    '> quote',
    '|a|b|\n|-|-|\n|1|2|',
    'Title\n===',
  )
  const shape = (tokens) => tokens.map(({ type, raw }) => [type, raw])
  fc.assert(
    fc.property(fc.array(block), fc.integer({ min: 1, max: 9 }), (blocks, step) => {
      const text = blocks.join('\n\n')
      const stream = new BlockStream()
      for (let end = 0; end < text.length; end += step) stream.read(text.slice(0, end))
      expect(shape(stream.read(text))).toEqual(shape(lex(text)))
    }),
  )
})

test('a settled block is not lexed again', () => {
  const stream = new BlockStream()
  const [first] = stream.read('one\n\ntwo\n\nthree')
  expect(stream.read('one\n\ntwo\n\nthree and more')[0]).toBe(first)
})

test('sections have the blocks of the whole, however the text arrives', () => {
  const block = fc.constantFrom(
    'word '.repeat(150).trim(),
    '1. one\n\n2. two',
    '- ```st\n  1\n\n  2\n  ```',
    ' ```st\n1\n\n# 2\n\n3\n ```',
    '<pre>\n\nkept\n\n</pre>',
    '|a|b|\n|-|-|\n|1|2|',
    'Title\n===',
  )
  const shape = (text: string) =>
    lex(text).flatMap(({ type, raw }) => (type === 'space' ? [] : [[type, raw.trim()]]))
  const arrival = [fc.integer({ min: 20, max: 900 }), fc.constantFrom('\n', '\r\n')] as const
  fc.assert(
    fc.property(fc.array(block, { minLength: 40 }), ...arrival, (blocks, step, lineEnd) => {
      const text = blocks.join('\n\n').replaceAll('\n', lineEnd)
      const sections = new Sections()
      for (let end = 0; end < text.length; end += step) sections.read(text.slice(0, end))
      const { closed, open } = sections.read(text)
      expect([...closed, open].flatMap((section) => shape(section.text))).toEqual(shape(text))
    }),
    { numRuns: 40 },
  )
})

test('sections keep their ids when the start of the text arrives', () => {
  const text = Array.from({ length: 200 }, (_, n) => `${n} ${'word '.repeat(20)}`).join('\n\n')
  const sections = new Sections()
  const read = (source: string) => sections.read(source).closed.map(({ id, text }) => [id, text])
  const [, ...kept] = read(`…${text.slice(9000)}`)
  expect(kept.length).toBeGreaterThan(3)
  expect(read(text).slice(-kept.length)).toEqual(kept)
  const groups = inGroups(sections.read(`${text}\n\n${text}`).closed).map(([id]) => id)
  expect(groups).toEqual([...new Set(groups)])
})

test('a link finds its definition in another section', () => {
  const [paragraph] = lex(
    '[a]',
    definedLinks(['[a]: https://pharo.org', '[a]: https://later.test']),
  )
  expect(paragraph.tokens).toMatchObject([{ type: 'link', href: 'https://pharo.org' }])
})

test('only web and mail addresses become links', () => {
  expect(safeHref('https://pharo.org')).toBe('https://pharo.org/')
  for (const href of [' JavaScript:void(0)', 'data:text/html,x', '/api/me', '//pharo.org']) {
    expect(safeHref(href)).toBeUndefined()
  }
})

test('a diff is told apart line by line', () => {
  const tokens = scan('--- a/x\n+++ b/x\n@@ -1 +1 @@\n a - b + c\n-old\n+new', grammarFor('diff'))
  expect(tokens.filter(({ kind }) => kind).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'comment --- a/x',
    'comment +++ b/x',
    'selector @@ -1 +1 @@',
    'removed -old',
    'added +new',
  ])
})

test.each([
  ['a **b** _c_ `d` ~~e~~ [f](https://g.test)', 'a b c d e f'],
  ['2 * 3 in `snake_case`', '2 * 3 in snake_case'],
])('%j is searched as it reads', (markdown, read) => {
  expect(withoutFormatting(markdown)).toBe(read)
})

test.each([
  ['just after it was replaced', 1, false, 'first'],
  ['once there was time to read the next', REACTION_MS, false, 'second'],
  ['just after answering it here', 1, true, 'second'],
])('typing %s', (_when, at, answeredHere, meant) => {
  const approval = (id: string) => ({ id, source: 'agent', title: id, options: [], content: [] })
  const target = new AnswerTarget()
  target.show(approval('first'), -5000)
  target.show(approval('second'), 0)
  target.beginTyping(at, () => answeredHere)
  expect(target.meant?.id).toBe(meant)
})
