import { spawnSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { expression, INSTALLED, inlined } from '../../../runner/image/expression.ts'
import { ourPackage } from '../../../runner/image/package-files.ts'
import { stringLiteral } from '../../../shared/smalltalk/literal.ts'
import { connect } from './support.ts'

const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...`'"\\$[]().^|\r\n\0\ud800 a`, "''", "')") }),
)

/** Reads a string literal from the start of `code`, as Pharo's scanner does. */
function scanLiteral(code: string) {
  let value = ''
  for (let at = 1; at < code.length; at++) {
    if (code[at] === "'" && code[++at] !== "'") return { value, rest: code.slice(at) }
    value += code[at]
  }
}

test('any text stays one literal', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(scanLiteral(`${stringLiteral(text)}. 1`)).toEqual({ value: text, rest: '. 1' })
    }),
    { numRuns: 1000 },
  )
})

test('whatever a request holds, the code around its one literal is the same', () => {
  const head = `${INSTALLED} value: (STONJSON fromString: `
  fc.assert(
    fc.property(anyText, anyText, (className, source) => {
      const code = expression(INSTALLED, { className, source })
      const { value, rest } = scanLiteral(code.slice(head.length))
      expect([code.slice(0, head.length), rest]).toEqual([head, ')'])
      expect(JSON.parse(value)).toEqual({ className, source })
    }),
  )
})

test('any source reaches the image as it was written', async () => {
  const { image, pharo } = await connect()
  pharo.onEvaluate = (text) => ({ text })
  const property = fc.asyncProperty(anyText, async (source) => {
    expect((await image.evaluate(source)).text).toBe(source.replace(/\r\n?/g, '\n'))
  })
  await fc.assert(property, { numRuns: 50 })
})

test('every script stands alone as a block', async () => {
  const scripts = (await ourPackage('Core')).get('PharoRelayScripts.class.st')
  const ops = [...scripts.matchAll(/class >> (\w+): request \[/g)].map(([, op]) => op)
  expect(ops).toContain('evaluate')
  for (const op of ops) {
    const code = (await inlined(op)).replace(/"[^"]*"|'[^']*'/g, '')
    expect(code, op).not.toMatch(/\^|\bself\b|(?<!#)PharoRelay/)
    expect(code.split('[').length, op).toBe(code.split(']').length)
  }
})

test('the API check names what is missing or deprecated', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'api-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  const common = ['Object superclass nil 0', 'Object instance at:put: 0', 'Object class new 0']
  const tables = {
    pharo12: [...common, 'Object instance old 0', 'Gone superclass Object 0'],
    pharo13: [...common, 'Object instance old 1'],
    interop: [],
  }
  for (const [name, rows] of Object.entries(tables)) {
    await writeFile(join(dir, `${name}.tsv.gz`), gzipSync(rows.join('\n').replaceAll(' ', '\t')))
  }
  const body = `| a b |\n"no thing" a := Object new at: [ :c | c old ] put: #( x y ).\n^ Gone`
  const text = `Class { #name : 'A', #superclass : 'Object' }\nA >> run [\n${body}\n]\n`
  await writeFile(join(dir, 'A.class.st'), text)
  const { status, stderr } = spawnSync(process.execPath, ['.ci/check-smalltalk.mjs', dir, dir])
  expect(status).toBe(1)
  expect(String(stderr).trim().split('\n')).toEqual([
    'A uses Gone, which is missing or deprecated in pharo13',
    'A uses #old, which is missing or deprecated in pharo13',
  ])
})
