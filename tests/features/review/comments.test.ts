import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hunksOf } from '../../../runner/agents/content.ts'
import { reviewPrompt } from '../../../shared/features/review/comments.ts'
import { diffLines } from '../../../shared/features/review/lines.ts'

test('every line of a diff has the number that it has in its file', () => {
  const file = fc.array(fc.constantFrom('a', 'b', '', '-- x', '+y', '@@ -9 +9 @@', '\\'), {
    maxLength: 40,
  })
  const textOf = (lines) => lines.map((line) => `${line}\n`).join('')
  const property = fc.property(file, file, fc.nat(30), (old, middle, at) => {
    const now = old.toSpliced(at, 2, ...middle)
    const lines = diffLines(hunksOf(textOf(old), textOf(now)))
    for (const { side, line, code } of lines) expect({ old, new: now }[side][line - 1]).toBe(code)
    const count = (kind) => lines.filter(({ change }) => change === kind).length
    expect(count('added') - count('removed')).toBe(now.length - old.length)
  })
  fc.assert(property, { seed: 8 })
})

test('a prompt orders comments, and quoted code cannot close its fence', () => {
  const prompt = reviewPrompt([
    { path: 'a.md', side: 'new', line: 10, code: '```', text: 'Close it' },
    { path: 'a.md', side: 'old', line: 2, code: 'x', text: 'Keep it' },
  ])
  expect(prompt).toContain(
    'a.md:2 (removed line)\n```\nx\n```\nKeep it\n\na.md:10\n````\n```\n````\nClose it',
  )
})
