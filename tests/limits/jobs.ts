import { hunksOf } from '../../runner/agents/content.ts'
import { parseJsonTree } from '../../runner/system/files/json-file.ts'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { findMentions } from '../../shared/smalltalk/mentions.ts'
import { parseTonel } from '../../shared/smalltalk/tonel/index.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import { findPhrase } from '../../shared/support/match.ts'
import { Transcript } from '../../shared/transcript/fold.ts'
import { grammarFor } from '../../web/code/grammars.ts'
import { scan } from '../../web/code/scan.ts'
import { BlockStream } from '../../web/markdown/block-stream.ts'
import { lex } from '../../web/markdown/lex.ts'
import { Sections } from '../../web/markdown/sections.ts'
import { MemoryVolume } from '../support/memory-volume.ts'

/** `prepare` makes the input for a size, and returns the work that is measured. */
type Job = [name: string, usual: number, prepare: (size: number) => () => unknown]

const times = <T>(count: number, make: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n))

const on =
  <T>(input: (size: number) => T, work: (input: T) => unknown) =>
  (size: number) => {
    const made = input(size)
    return () => work(made)
  }

const repeated = (unit: string) => (size: number) => unit.repeat(size / unit.length)

function tonel(text: string) {
  try {
    return parseTonel(text, 'Foo.class.st')
  } catch (refusal) {
    if (refusal instanceof RangeError) throw refusal
    return refusal
  }
}

const method = (n) => `{ #category : #a }\nFoo >> at${n}: x [\n\t"Why"\n\t^ x do: [ :y | 'z' ]\n]\n`
const classOf = (count) => `Class { #name : #Foo }\n${times(count, method).join('\n')}`
const row = (n) => [{ kind: 'agent', item: n, at: n, offset: 0, text: 'Hello', end: true }]

function fold(order: number[]) {
  const transcript = new Transcript()
  for (const n of order) transcript.applyRow(n, row(n))
  return transcript.items
}

function stream(deltas: number) {
  const transcript = new Transcript()
  for (let n = 0; n < deltas; n++) {
    const delta = { kind: 'agent', item: 1, at: 1, offset: n * 5, text: 'word ' }
    transcript.applyLive(delta)
    if (n % 200 === 199) {
      transcript.applyRow(n, [{ ...delta, offset: (n - 199) * 5, text: 'word '.repeat(200) }])
    }
  }
  return transcript.items
}

function journalOf(steps: number) {
  const volume = new MemoryVolume()
  new Journal(volume, 'j').compact()
  const step = (n) => ({ batch: { entries: row(n), head: {}, settled: [], parts: [] } })
  const lines = times(steps, (n) => `${JSON.stringify(step(n))}\n`).join('')
  volume.append('j', volume.size('j'), toUtf8(lines), false)
  return volume
}

function drain(volume: MemoryVolume) {
  const journal = new Journal(volume, 'j')
  for (let seq = 1; seq <= journal.lastSeq; seq++) {
    journal.takeForSending(seq)
    journal.acknowledge(seq)
  }
  return journal
}

const PROSE =
  '## Plan\n\nSome **bold** text, `code` and a [link](https://pharo.org).\n\n- a\n- b\n\n'

/** As the page does it: the open section at each update, and each section once more as it closes. */
function streamMarkdown(text: string) {
  const sections = new Sections()
  let blocks = new BlockStream()
  let finished = 0
  for (let end = 0; end < text.length; end += 100) {
    const { closed, open } = sections.read(text.slice(0, end))
    for (; finished < closed.length; finished++) {
      lex(closed[finished].text)
      blocks = new BlockStream()
    }
    blocks.read(open.text)
  }
  return [sections, blocks]
}

const lines = (count, word) => times(count, (n) => `${word(n)} ${n}\n`).join('')
const highlight = (language) => (text) => scan(text, grammarFor(language))
const settings = (count) => JSON.stringify(Object.fromEntries(times(count, (n) => [n, [n]])))

/** Usual input for each reader, and then the input that is hardest for it. */
export const JOBS: Job[] = [
  ['Tonel, methods', 500, on(classOf, tonel)],
  ['Tonel, open string', 20_000, on((n) => `Class { #name : '${'a'.repeat(n)}`, tonel)],
  ['Tonel, open escapes', 20_000, on((n) => `Class { #name : '${repeated('ab\\\\')(n)}`, tonel)],
  ['Tonel, open blocks', 20_000, on((n) => `${classOf(0)}Foo >> a ${'['.repeat(n)}`, tonel)],
  ['Mentions, characters', 20_000, on(repeated('See @Foo>>at:put: now. '), findMentions)],
  ['Mentions, one long name', 20_000, on((n) => `@A>>${repeated('a:')(n)}b`, findMentions)],
  ['Fold, rows', 5000, on((n) => times(n, (each) => each), fold)],
  ['Fold, rows backwards', 5000, on((n) => times(n, (each) => n - each), fold)],
  ['Fold, live deltas', 4000, (size) => () => stream(size)],
  ['Journal, steps replayed', 5000, on(journalOf, (volume) => new Journal(volume, 'j'))],
  ['Journal, steps sent', 5000, on(journalOf, drain)],
  ['Markdown, characters', 10_000, on(repeated(PROSE), lex)],
  ['Markdown, streamed', 10_000, on(repeated(PROSE), streamMarkdown)],
  ...[
    '*a ',
    '_a ',
    '[',
    '[a](',
    '![',
    '<a ',
    '`a ``',
    '~~a ',
    'a@',
    '> ',
    '- ',
    'a\n',
    '|a',
    'a*_',
    ' \t',
    '- a\n',
    '> a\nb\n',
    '\\',
  ].map(
    (unit): Job => [
      `Markdown, ${JSON.stringify(unit)}`,
      2000,
      on((n) => `${repeated(unit)(n)}x`, lex),
    ],
  ),
  [
    'Markdown, wide table',
    200,
    on((n) => `${'|a'.repeat(n)}\n${'|-'.repeat(n)}\n${'a\n'.repeat(n)}`, lex),
  ],
  ['Highlighting, characters', 5000, on(repeated(method(1)), highlight('st'))],
  ...['#', '| a ', 'é', '|', '1'].map(
    (unit): Job => [
      `Highlighting, ${JSON.stringify(unit)}`,
      5000,
      on(repeated(unit), highlight('st')),
    ],
  ),
  [
    'Diff, lines with ten edits',
    2000,
    on(
      (n) => [lines(n, () => 'a'), lines(n, (at) => (at % (n / 10) ? 'a' : 'b'))],
      ([a, b]) => hunksOf(a, b),
    ),
  ],
  [
    'Diff, lines all changed',
    2000,
    on(
      (n) => [lines(n, () => 'a'), lines(n, () => 'b')],
      ([a, b]) => hunksOf(a, b),
    ),
  ],
  [
    'Search, characters',
    50_000,
    on(
      (n) => `${repeated('Été, and  then ')(n)}needle`,
      (text) => findPhrase(text, 'needle'),
    ),
  ],
  [
    'Settings, keys',
    1000,
    on(settings, (text) => parseJsonTree(text, ({ cause }) => new Error(cause))),
  ],
]
