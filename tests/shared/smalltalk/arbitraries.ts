import fc from 'fast-check'

export const noise = fc.string({ unit: fc.constantFrom(...'[]()#$\'" a\n') })

/** Statements full of brackets and quotes that must not end a method. */
export const { code } = fc.letrec<{ code: string; term: string }>((tie) => ({
  code: fc.array(tie('term'), { maxLength: 4 }).map((terms) => terms.join('. ')),
  term: fc.oneof(
    { maxDepth: 3 },
    noise.map((text) => `'${text.replaceAll("'", "''")}'`),
    noise.map((text) => `nil "${text.replaceAll('"', '')}"`),
    fc.constantFrom(...'[]()#$\'"').map((char) => `$${char}`),
    fc.constantFrom("#( ] [ [ (a ]) $) ')' )", '#[1 2]', '#at:put:', "#']'", '1+ 2'),
    tie('code').map((inner) => `[ ${inner} ]`),
  ),
}))

const gap = fc.constantFrom('', '', ' ', ' ', '\n\t', '"doc"', ' "a doc" ', ' "see [1]" ', '""')
const PATTERNS = {
  depth: ['depth'],
  '=': ['=', 'other'],
  '->': ['->', 'value'],
  'fill:': ['fill:', 'x'],
  'at:put:': ['at:', 'i ', 'put:', 'v'],
}

/** A method as a person may type it in Pharo, with or without space between its parts. */
export const typedMethod = fc
  .record({
    selector: fc.constantFrom(...Object.keys(PATTERNS)),
    gaps: fc.array(gap, { minLength: 5, maxLength: 5 }),
    start: fc.constantFrom('^', '^ ', '|t|', '|t| t:=', '|t|\n\tt:= ', '.'),
    body: code,
    end: fc.constantFrom('', '', '\n', '  '),
  })
  .map(({ selector, gaps, start, body, end }) => {
    const pattern = PATTERNS[selector].map((part, index) => gaps[index] + part).join('')
    return { selector, source: `${pattern}${gaps[4]}${start}${body || 'nil'}${end}`.trimStart() }
  })
