import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hunksOf } from '../../runner/agents/content.ts'
import { approvalText } from '../../runner/cli/transcript/lines.ts'
import { toMarkdown } from '../../shared/features/export/markdown.ts'
import { withoutLineNumbers } from '../../shared/transcript/hunks.ts'

const HUNKS = '@@ -1,1 +1,1 @@\n-a\n+b\n@@ -9,1 +9,1 @@\n-c\n+d'
const SHOWN = '-a\n+b\n@@ … @@\n-c\n+d'

test('only the headers of hunks are changed, whatever the lines hold', () => {
  const unit = fc.constantFrom('a', '\n', '\n'.repeat(9), '\r', '\u2028', '@@ -9 +9 @@')
  const text = fc.string({ unit, maxLength: 30 })
  const property = fc.property(text, text, (before, after) => {
    const hunks = hunksOf(before, after)
    const [, ...rest] = hunks.split('\n').map((line) => (line[0] === '@' ? '@@ … @@' : line))
    expect(withoutLineNumbers(hunks)).toBe(rest.join('\n'))
  })
  fc.assert(property)
})

test('an approval on a terminal has no line numbers', async () => {
  const content = [{ type: 'diff', path: 'a.st', body: { text: HUNKS } }]
  const paint = new Proxy({}, { get: () => String })
  const text = await approvalText({ title: 'Edit', content }, async (body) => body.text, paint)
  expect(text.replaceAll('  │ ', '')).toBe(`? Edit\na.st\n${SHOWN}`)
})

test.each([
  ['approval', SHOWN],
  ['tool', SHOWN],
  ['changes', HUNKS],
])('a Markdown export numbers only the lines that it knows: %s', async (kind, shown) => {
  const topic = { title: 'T', packages: [] }
  const content = [{ type: 'diff', path: 'a.st', text: HUNKS }]
  let markdown = ''
  for await (const piece of toMarkdown(topic, [{ kind, text: '', content }])) markdown += piece
  expect(markdown).toContain(`diff\n${shown}\n`)
})
