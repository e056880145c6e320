// The product's main job on a real Pharo: an agent mends a project, and reaches a goal.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startImage } from '../../support/pharo/driver.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { classText, packageText } from '../sync/support.ts'

const ledger = (balance: string) => `"
I keep the amounts that were paid in and out.
"
Class {
	#name : #Ledger,
	#superclass : #Object,
	#instVars : [
		'amounts'
	],
	#category : #'Ledger-Core-Model'
}

{ #category : #accessing }
Ledger >> balance [
	${balance}
]

{ #category : #initialization }
Ledger >> initialize [
	super initialize.
	amounts := OrderedCollection new
]

{ #category : #adding }
Ledger >> record: anAmount [
	amounts add: anAmount
]
`

const [BUG, FIX] = ['^ amounts sum: [ :each | each abs ]', '^ amounts sum']
const TESTS = {
  testDeposit: 'self assert: 5 asLedger balance equals: 5',
  testWithdrawal: 'self assert: (5 asLedger record: -2; balance) equals: 3',
}
const PROJECT = {
  '.project': "{\n\t'srcDirectory' : 'src'\n}\n",
  'src/.properties': '{\n\t#format : #tonel\n}\n',
  'src/Ledger-Core/package.st': packageText('Ledger-Core'),
  'src/Ledger-Core/Ledger.class.st': ledger(BUG),
  'src/Ledger-Core/Number.extension.st': `Extension { #name : #Number }

{ #category : #'*Ledger-Core' }
Number >> asLedger [
	^ Ledger new record: self; yourself
]
`,
  'src/Ledger-Tests/package.st': packageText('Ledger-Tests'),
  'src/Ledger-Tests/LedgerTest.class.st': classText(
    'LedgerTest',
    TESTS,
    'TestCase',
    'Ledger-Tests',
  ),
}

const importing = (name: string) => ({ mcp: 'pharo_import_package', input: { packageName: name } })
const testing = { mcp: 'pharo_execute_package_test', input: { packageName: 'Ledger-Tests' } }

test('an agent edits a project, imports it, runs its tests and reaches a goal', async () => {
  const image = await startImage()
  onTestFinished(() => image.stop())
  const settings = { goalHavingTopicStallThresholdSeconds: 0.1, goalMaxContinuations: 1 }
  const stack = await startStack({ pharo: image, codingAgents: [scripted], settings })
  onTestFinished(() => stack.stop())

  const dir = join(stack.root, 'ledger')
  for (const [name, text] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true })
    writeFileSync(join(dir, name), text)
  }
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: dir, env: stack.env, encoding: 'utf8' })
  git('init', '-q')
  git('add', '.')
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start')

  const created = await stack.cli(
    'topic',
    'new',
    '--title',
    'Ledger',
    '--agent',
    'scripted',
    '--dir',
    dir,
    '--json',
  )
  const { id } = created.json[0]
  const claim = { write: `result-${id}.md`, text: 'Withdrawals lower the balance.' }
  const pursue = (...steps: Step[]) =>
    stack.cli(
      'topic',
      'goal',
      id,
      script([...steps, claim]),
      '--check-packages',
      'Ledger-Tests',
      '--wait',
    )

  const unmended = await pursue(importing('Ledger-Core'), importing('Ledger-Tests'), testing)
  expect(unmended.stdout).toMatch(/2 ran, 1 passed.*testWithdrawal.*Got 7 instead of 3/s)
  expect(unmended.code).toBe(1)

  const mend = { write: 'src/Ledger-Core/Ledger.class.st', text: ledger(FIX) }
  const mended = await pursue(mend, importing('Ledger-Core'), testing)
  expect(mended.stdout).toContain('2 ran, 2 passed')
  expect(mended.code, mended.stderr).toBe(0)
  expect(await image.evaluate('5 asLedger record: -4; balance')).toBe(1)

  const status = await stack.cli('sync', 'status', id, '--json')
  expect(status).toMatchObject({ code: 0, json: [] })
  expect(git('status', '--porcelain', 'src')).toBe(` M ${mend.write}\n`)
  expect(git('diff', '--numstat')).toBe(`1\t1\t${mend.write}\n`)
})
