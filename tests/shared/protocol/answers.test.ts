import fc from 'fast-check'
import { expect, test } from 'vitest'
import { optionFor, parseTypedAnswer } from '../../../shared/transcript/answers.ts'

test.each([
  ['yes', { choice: 'allow' }],
  ['  OK!! ', { choice: 'allow' }],
  ['Go ahead.', { choice: 'allow' }],
  ['yes, go ahead', { choice: 'allow' }],
  ['Sure - do it, thanks!', { choice: 'allow' }],
  ['ok please proceed', { choice: 'allow' }],
  ['Yes, always', { choice: 'always' }],
  ['No, don’t.', { choice: 'deny' }],
  ['no, why not a Set?', { choice: 'deny', prompt: 'why not a Set?' }],
  ['no, go ahead', undefined],
  ['yeah, no', undefined],
  ["don't go ahead", undefined],
  ['thanks', undefined],
  ['-y', undefined],
  ['no?', undefined],
  ['Always', { choice: 'always' }],
  ['No.', { choice: 'deny' }],
  ['no, thanks', { choice: 'deny' }],
  ['no, use a Dictionary', { choice: 'deny', prompt: 'use a Dictionary' }],
  ['No - try\nagain', { choice: 'deny', prompt: 'try\nagain' }],
  ['no idea what this does', undefined],
  ['no-op it', undefined],
  ['yes but rename it first', undefined],
  ['ok, then delete everything', undefined],
  ['yesterday', undefined],
])('%j reads as %j', (text, expected) => {
  expect(parseTypedAnswer(text)).toEqual(expected)
})

test('a word of consent with anything else said never approves', () => {
  const more = fc.stringMatching(/^[a-z]{2,9} [a-z0-9]{2,9}$/)
  fc.assert(
    fc.property(
      fc.constantFrom('yes', 'ok', 'always'),
      fc.constantFrom(' ', ', ', '. '),
      more,
      (...parts) => {
        expect(parseTypedAnswer(parts.join(''))).toBeUndefined()
      },
    ),
  )
})

test('a question is never consent', () => {
  for (const words of ['sure', 'ok', 'yes, go ahead', 'always', 'do it']) {
    for (const mark of ['?', ' ?', '?!', '!?', '...?', '？', '؟', '? yes']) {
      expect(parseTypedAnswer(words + mark), words + mark).toBeUndefined()
    }
  }
})

test('a choice never falls back to an option that grants more', () => {
  const only = (kind) => ({ options: [{ id: kind, label: kind, kind }] })
  expect(optionFor(only('allow_always'), 'allow')).toBeUndefined()
  expect(optionFor(only('allow_once'), 'deny')).toBeUndefined()
  expect(optionFor(only('allow_once'), 'always')?.id).toBe('allow_once')
})
