import { expect, test } from 'vitest'
import { approvalAlert } from '../../../runner/topics/alerts/wording.ts'

const options = [
  { id: 'yes', label: 'Yes', kind: 'allow_once' },
  { id: 'no', label: 'No', kind: 'reject_once' },
]
const input = (fields) => ({ input: { text: JSON.stringify(fields, undefined, 2) } })
const note = (text) => ({ content: [{ type: 'text', body: { text } }] })
const newsOf = (fields) =>
  approvalAlert({ id: '1', source: 'agent', title: 'Tidy up', options, content: [], ...fields })

test.each([
  ['rm -r build', input({ command: 'rm -r build', commands: ['rm -r build'] })],
  ['ls', { ...input({ command: 'ls', description: 'Lists' }), ...note('Lists') }],
  ['ls · cwd: /project', input({ command: 'ls', cwd: '/project' })],
  ['ls · commands: ["ls","rm x"]', input({ command: 'ls', commands: ['ls', 'rm x'] })],
  ['Tidy up · command: ["rm","x"]', input({ command: ['rm', 'x'] })],
  ['Tidy up · description: New text', input({ description: 'New text' })],
  ['touch x', { title: 'touch x', ...note('[current working directory /project]') }],
])('Allow is offered beside %j', (text, fields) => {
  expect(newsOf(fields)).toMatchObject({ text, answer: { allow: 'yes', deny: 'no' } })
})

test.each([
  ['a title alone', {}],
  ['a title and a note', note('Harmless')],
  ['a long command', input({ command: `echo ${'a'.repeat(80)}; rm x` })],
  ['a command of two lines', input({ command: 'echo a\nrm x' })],
  ['a command with reordering marks', input({ command: 'echo \u202ex mr' })],
  ['an input that was cut', { input: { text: 'ls', whole: { id: 'b', parts: 1, bytes: 9000 } } }],
  [
    'an edit',
    { ...input({ path: 'a' }), content: [{ type: 'diff', path: 'a', body: { text: '+x' } }] },
  ],
])('only Deny is offered for %s', (_name, fields) => {
  expect(newsOf(fields).answer).toEqual({ approval: '1', deny: 'no' })
})
