import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { evaluate } from '../../support/model-server.ts'
import { quoted, useScriptedWorld } from './scripted-world.ts'

const world = useScriptedWorld()
const manual = readFileSync(new URL('../../../docs/smalltalk.md', import.meta.url), 'utf8')
const examples = [...manual.matchAll(/^```smalltalk\n(.*?)^```/gms)].map(([, code]) => code)

/** What some examples print, by a phrase of theirs. The others must only end without an error. */
const PRINTS = {
  'Explain this': /echo: Explain this @Point>>distanceTo:/,
  'collection of primes': /^#\(2 3 5 7\)$/,
  whenGoalAchieved: /^a PharoRelayRun \(Totals\)$/,
  'Sketch a trie': /echo: Compare the two.*=== Trie ===.*=== Heap ===/s,
}

test('the manual has each example whose result is checked', () => {
  for (const phrase of Object.keys(PRINTS)) expect(examples.join()).toContain(phrase)
})

test.each(examples.map((code, index) => [index + 1, code]))('example %i runs', async (_, code) => {
  if (code.includes("agent: 'smalltalk'")) {
    world.model.reply({ tool: evaluate('Integer primesUpTo: 10') }, { text: 'Done.' })
  }
  const printed = await world.image.evaluate(
    `(OpalCompiler new evaluate: ${quoted(code)}) printString`,
  )
  const [, expected = /./] = Object.entries(PRINTS).find(([phrase]) => code.includes(phrase)) ?? []
  expect(printed).toMatch(expected)
})
