// Generated methods go through Pharo's own Tonel reader and writer, and through ours.
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { stringLiteral } from '../../../shared/smalltalk/literal.ts'
import {
  canonicalOf,
  methodSource,
  parseTonel,
  writeLoadableMethod,
  writeMethod,
} from '../../../shared/smalltalk/tonel/index.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { typedMethod } from './arbitraries.ts'

const HEADER = "Extension { #name : 'Pot' }\n"
const METHODS = fc.sample(typedMethod, { seed: 13, numRuns: 300 })

let pharo: TestImage
beforeAll(async () => {
  pharo = await startImage()
})
afterAll(() => pharo?.stop())

const parse = (text: string) => parseTonel(text, 'Pot.extension.st')
const POT = { className: 'Pot', classSide: false, protocol: '*Kit-{' }
const written = (source: string, write = writeMethod) => HEADER + write({ ...POT, source })

/** Evaluates `code` once for each text, which it knows as `each`. */
async function collect(texts: string[], code: string) {
  const results = []
  for (let from = 0; from < texts.length; from += 50) {
    const literals = texts.slice(from, from + 50).map(stringLiteral)
    results.push(...(await pharo.evaluate(`#(${literals.join(' ')}) collect: [ :each | ${code} ]`)))
  }
  return results
}

const readByPharo = (texts: string[]) =>
  collect(
    texts,
    `(TonelParser parseString: each) first in: [ :method |
      { method selector. method protocol. method source withUnixLineEndings } ]`,
  )

test("Pharo's reader finds the same selector and source in an export as ours", async () => {
  const texts = METHODS.map(({ source }) => written(source))
  expect(await readByPharo(texts)).toEqual(
    texts.map((text, at) => [
      METHODS[at].selector,
      POT.protocol,
      methodSource(parse(text).methods[0]),
    ]),
  )
})

test('the stock import is given the exact source, unless a comment is in the pattern', async () => {
  const plain = METHODS.filter(({ source }) => !/^[^^|.]*"/.test(source))
  expect(plain.length).toBeGreaterThan(20)
  expect(
    await readByPharo(plain.map(({ source }) => written(source, writeLoadableMethod))),
  ).toEqual(plain.map(({ selector, source }) => [selector, POT.protocol, source]))
})

test("whatever Pharo's writer makes of a typed method reads as that method", async () => {
  // Pharo's writer hangs where a pattern runs on into `#at:put:.`, and fails on a leading `""`.
  const sources = METHODS.map(({ source }) => source).filter((source) => !/:\.|^""/.test(source))
  const exported = await collect(
    sources,
    `String streamContents: [ :out | TonelWriter new
      writeMethodDefinition: (MCMethodDefinition className: 'Pot' classIsMeta: false
        selector: (Smalltalk compiler parseSelector: each) category: 'a' timeStamp: nil source: each)
      on: out ]`,
  )
  const code = (text: string) => canonicalOf(parse(text).methods[0]).replace(/^.*\n/, '')
  expect(exported.map((text) => code(HEADER + text))).toEqual(
    // Pharo's writer drops a comment before the selector.
    sources.map((source) => code(written(source.replace(/^"[^"]*"/, '')))),
  )
})
