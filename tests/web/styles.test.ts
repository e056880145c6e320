import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'

const WEB = join(import.meta.dirname, '../../web')

function read(ending: RegExp) {
  return readdirSync(WEB, { recursive: true, encoding: 'utf8' })
    .filter((file) => ending.test(file))
    .map((file) => ({ file, text: readFileSync(join(WEB, file), 'utf8') }))
}

const sheets = read(/\.css$/)
const css = sheets.map(({ text }) => text.replaceAll(/\/\*.*?\*\//gs, '')).join('\n')
const code = read(/\.tsx?$/)
  .map(({ text }) => text)
  .join('\n')
const found = (pattern: RegExp) => [...css.matchAll(pattern)].map(([, name]) => name as string)

/** Properties, and what their values may not spell out. Lines of 1 or 2 px need no token. */
const LITERALS = [
  [/./, /#[\da-f]{3,8}\b|\b(rgba?|hsla?|oklch|light-dark)\(/],
  [/^(margin|padding|gap|font|box-shadow)|radius$/, /\b(?![012]px)[\d.]+(px|rem)\b/],
  [/^(z-index|font-weight)$/, /^\d/],
] as const

test('colours, spacing, type, radii, shadows and layers come from the tokens', () => {
  const literals = sheets
    .filter(({ file }) => basename(file) !== 'tokens.css')
    .flatMap(({ file, text }) =>
      [...text.matchAll(/^\s+([\w-]+):\s+([^;{]+);/gm)]
        .filter(([, name, value]) => LITERALS.some(([of, bad]) => of.test(name) && bad.test(value)))
        .map(([declaration]) => `${file}: ${declaration.trim()}`),
    )
  expect(literals).toEqual([])
})

test('every token that is used is defined, and the other way round', () => {
  expect(new Set(found(/var\((--[\w-]+)/g))).toEqual(new Set(found(/(--[\w-]+):/g)))
})

test('every class that has a style is in use', () => {
  const words = new Set(code.split(/[^\w-]+/))
  expect(found(/\.([a-z][\w-]*)/g).filter((name) => !words.has(name))).toEqual([])
})
