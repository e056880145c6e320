import { expect, test } from 'vitest'
import { titleFrom } from '../../../shared/features/start/title.ts'

test.each([
  ['Add tax to @Cart\r\n\r\nIt is 20%.', 'Add tax to @Cart'],
  ['\n---\n## Fix  the\tparser', 'Fix the parser'],
  ['```smalltalk\n1 / 0\n```', '1 / 0'],
  ['--force $(rm) `x`', '--force $(rm) `x`'],
  ['word '.repeat(30), `${'word '.repeat(11).trim()}…`],
  [`a${'𝒳'.repeat(40)}`, `a${'𝒳'.repeat(29)}…`],
  ['?!', 'Untitled'],
])('the title of %j', (text, title) => expect(titleFrom(text)).toBe(title))
