import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { LIMITS } from '../../shared/protocol/limits.ts'

const UNITS = { KiB: 1024, MiB: 1024 * 1024, s: 1000, min: 60_000, characters: 1, bytes: 1 }
const ROW = /^\|[^|]+\| ([\d,]+) ?(\w*) +\|[^|]+\| \[`(\w+)`\]\(\.\.\/(\S+)\) +\|$/

const lines = readFileSync('docs/limits.md', 'utf8').split('\n')
const rows = lines.filter((line) => line.includes('](../'))

/** From the source, so that no module has to export a constant for this test alone. */
function valueIn(path: string, name: string) {
  if (name in LIMITS) return LIMITS[name]
  const [, expression] = new RegExp(`const ${name} = (.+)`).exec(readFileSync(path, 'utf8'))
  return runInNewContext(expression, { LIMITS }) * (name.endsWith('_MIB') ? UNITS.MiB : 1)
}

test('each figure in the table of limits is the one in the code', () => {
  for (const row of rows) {
    expect(row).toMatch(ROW)
    const [, figure, unit, name, path] = ROW.exec(row)
    const stated = Number(figure.replaceAll(',', '')) * (unit ? UNITS[unit] : 1)
    expect(stated, `${name} in ${path}`).toBe(valueIn(path, name))
  }
})

test("each of the protocol's limits is in the table", () => {
  expect(rows.map((row) => ROW.exec(row)?.[3])).toEqual(expect.arrayContaining(Object.keys(LIMITS)))
})
