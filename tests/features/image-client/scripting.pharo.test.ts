// Scripts in pharo-agentic-browser's DSL, on a real Pharo with scripted agents.
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { listRuns, openRun } from '../../../shared/features/orchestration/client.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { openApprovals, openTopic } from '../../support/topics.ts'

const OFFER = {
  modes: {
    currentModeId: 'default',
    availableModes: [
      { id: 'default', name: 'Default' },
      { id: 'p', name: 'Plan Mode' },
    ],
  },
  models: { currentModelId: 'small', availableModels: [{ modelId: 'big', name: 'Big' }] },
}
const claude = { ...scripted, name: 'claude', env: { SCRIPTED_OFFER: JSON.stringify(OFFER) } }
const PREVIOUS = '\n\n=== Previous Topic Result ===\n'
const SOON = { timeout: 30_000, interval: 100 }

let image: TestImage
let stack: Stack
let phone: RelayClient

beforeAll(async () => {
  image = await startImage()
  stack = await startStack({ pharo: image, codingAgents: [scripted, claude] })
  phone = await stack.client()
  await connected()
})
afterAll(async () => {
  await stack?.stop()
  await image?.stop()
})

const becomes = (code: string) => vi.waitUntil(() => image.evaluate(code), SOON)
const connected = () =>
  becomes(
    'Smalltalk at: #PharoRelayConnection ifPresent: [ :c | c current isConnected ] ifAbsent: [ false ]',
  )
const topic = (title: string, ...steps: Step[]) =>
  `b topicBy: [ :t | t title: '${title}'${steps.length > 0 ? `; prompt: '${script(steps)}'` : ''} ]`
const seq = (...topics: string[]) =>
  `b seq: { ${topics.join('. ')} } agentBy: [ :a | a named: 'scripted' ]`
const errorOf = (code: string) =>
  image.evaluate(`[ ${code}. nil ] on: PharoRelayError do: [ :e | e messageText ]`)
const runNamed = (name: string) =>
  phone.until(() => listRuns(phone).find(({ title }) => title === name))
/** A step that stalls until the returned Smalltalk has run. */
function gate(name: string): { waitFor: string; open: string } {
  const waitFor = join(stack.root, `${name}.gate`)
  return { waitFor, open: `'${waitFor}' asFileReference ensureCreateFile` }
}

test('a parallel step feeds a sequence, in a run that a device sees', async () => {
  const [result, first, state, id] = await image.evaluate(`| s |
    s := PharoRelay runBy: [ :b |
      b name: 'Research'.
      b para: { ${topic('A', { say: 'é😀' })}. ${topic('B', { say: 'two' })} } agentBy: [ :a | a claude ].
      ${seq(`b topicBy: [ :t | t prompt: 'It''s', String cr, 'next' ]`, topic('Last'))} ].
    { s result. s steps first stepResult. s state. s runId }`)
  expect(first).toBe('=== A ===\né😀\n\n=== B ===\ntwo')
  expect(result).toBe(`echo: Last${PREVIOUS}echo: It's\nnext${PREVIOUS}${first}`)
  expect(state).toBe('done')
  expect(await openRun(phone, await runNamed('Research')).result()).toBe(result)
  expect((await runNamed('Research')).id).toBe(id)
})

test('a step has its model, its mode and the shared directory', async () => {
  const dir = join(stack.root, 'shared')
  await mkdir(dir)
  const [session, seen] = await image.evaluate(`| s |
    s := PharoRelay runBy: [ :b |
      b sharedDirectoryPath: '${dir}' asFileReference.
      b seq: { ${topic('Session', { received: 'session/set_model' })} } agentBy: [ :a | a claude model: 'big' ].
      b seq: { ${topic('Place', { introspect: true })} } agentBy: [ :a | a claude; planMode ] ].
    s steps asArray collect: [ :each | each result ]`)
  expect(JSON.parse(session)).toMatchObject({ modelId: 'big' })
  expect(JSON.parse(seen)).toMatchObject({ cwd: dir, mode: 'p' })
})

test('groups nest, and a single topic among the items runs once', async () => {
  const item = (title: string) =>
    `orchestrationBy: [ :b | b name: '${title}'. ${seq(topic(title))} ]`
  const [result, inner] = await image.evaluate(`| s |
    s := PharoRelay groupRunBy: [ :g |
      g para: {
        g orchestrationGroupBy: [ :i | i name: 'Inner'. i seq: { i ${item('A')}.
          i singleTopicBy: [ :t | t prompt: 'B' ] agentBy: [ :a | a claude ] } ].
        g ${item('C')} }.
      g singleTopicBy: [ :t | t prompt: 'Judge' ] agentBy: [ :a | a claude ] ].
    { s result. s steps first items first result }`)
  expect(inner).toBe(`echo: B${PREVIOUS}echo: A`)
  expect(result).toBe(`echo: Judge${PREVIOUS}=== Inner ===\n${inner}\n\n=== C ===\necho: C`)
})

test('a timeout is signalled, and a resume keeps what had finished', async () => {
  const { waitFor, open } = gate('resume')
  const log = join(stack.root, 'resume.log')
  const seen = await image.evaluate(`| s seen |
    s := PharoRelay scriptBy: [ :b |
      ${seq(topic('First', { append: log, text: 'ran' }, { say: 'one' }))}.
      ${seq(topic('Slow', { waitFor }, { say: 'two' }))} ].
    s steps second waitTimeoutSeconds: 0.5.
    seen := [ s run. nil ] on: PharoRelayStepTimeout do: [ :e |
      { e step == s steps second. e messageText. s result. s steps first isTimedOut. e step isTimedOut } ].
    ${open}.
    s steps second waitTimeoutSeconds: 60.
    seen , { s resume; result. s lastError }`)
  const problem = expect.stringContaining('“Slow” failed: Timed out after 0.5 s')
  expect(seen).toEqual([true, problem, 'one', false, true, 'two', null])
  expect(await readFile(log, 'utf8')).toBe('ran')
})

test("a step's handler wins over the run's, and may retry with a longer limit", async () => {
  const { waitFor, open } = gate('retry')
  const seen = await image.evaluate(`| s seen |
    seen := OrderedCollection new.
    s := PharoRelay scriptBy: [ :b | ${seq(topic('Slow', { waitFor }, { say: 'late' }))}. ${seq(topic('Next'))} ].
    s announcer when: PharoRelayOrchestrationEnded do: [ seen add: 'ended' ] for: seen.
    s steps first waitTimeoutSeconds: 0.5; onTimeout: [ :step :e |
      seen add: step printString. ${open}. step waitTimeoutSeconds: 60; retry ].
    s runOnTimeout: [ :step :e | seen add: 'run' ].
    seen asArray copyWith: s result`)
  expect(seen).toEqual(['seq: Slow', 'ended', `echo: Next${PREVIOUS}late`])
})

test('in the background, each step that times out is handled once', async () => {
  const item = (title: string) =>
    `g orchestrationBy: [ :b | ${seq(topic(title, { waitFor: 'never' }))} ]`
  await image.evaluate(`| s seen |
    seen := OrderedCollection new.
    s := PharoRelay groupScriptBy: [ :g | g para: { ${item('A')}. ${item('B')} } ].
    s settings orchestrationGroupItemWaitTimeoutSeconds: 0.5.
    s forkRunThen: [ :orc | Smalltalk at: #Seen put: (seen asArray copyWith: orc state) ]
      onTimeout: [ :step :e | seen add: step printString ]. nil`)
  expect(await becomes('Smalltalk at: #Seen ifAbsent: [ nil ]')).toEqual([
    'seq: A',
    'seq: B',
    'failed',
  ])
})

test('terminate cancels the run, even while it starts, and the callback is not run', async () => {
  const { waitFor, open } = gate('terminate')
  const id = await image.evaluate(`| s |
    s := PharoRelay scriptBy: [ :b | b name: 'Stopped'. ${seq(topic('Slow', { waitFor }, { say: 'on' }))} ].
    s forkRunThen: [ Smalltalk at: #Called put: true ]; terminate; register`)
  const found = `(PharoRelay orchestrationAt: '${id}')`
  expect((await openRun(phone, await runNamed('Stopped')).ended()).state).toBe('cancelled')
  await becomes(`${found} isRunning not`)
  expect(await image.evaluate(`${open}. ${found} resume; result`)).toBe('on')
  expect(await image.evaluate('Smalltalk includesKey: #Called')).toBe(false)
  expect(await errorOf(`PharoRelay releaseOrchestrations. ${found}`)).toContain('No script is')
})

test('a script whose run was deleted says so, and can run again', async () => {
  await image.evaluate(
    `Smalltalk at: #Gone put: (PharoRelay runBy: [ :b | b name: 'Gone'. ${seq(topic('A'))} ]). nil`,
  )
  await stack.cli('run', 'delete', 'Gone', '--yes')
  const problem = await vi.waitUntil(() => errorOf('(Smalltalk at: #Gone) result'), SOON)
  expect(problem).toContain('has been deleted')
  expect(await image.evaluate('(Smalltalk at: #Gone) run; result')).toBe('echo: A')
})

test('a failed topic is an error, which no timeout handler hides', async () => {
  const failing = `(PharoRelay scriptBy: [ :b | ${seq(topic('Bad', { error: 'Boom' }))} ])`
  expect(await errorOf(`${failing} runOnTimeout: [ ]`)).toMatch(/“Bad” failed: .*Boom/)
})

test.each([
  [
    `b seq: { ${topic('A')} } agentBy: [ :a | a agentArguments: #('x') ]`,
    /^agentArguments: has no/,
  ],
  [`b seq: { ${topic('A')} } agentBy: [ :a | a named: 'nobody' ]`, /nobody/],
  [`b seq: { ${topic('A')} } agentBy: [ :a | ]`, /names no agent/],
  [`b sharedDirectoryPath: '/'. ${seq(topic('A'))}`, /outside the root/],
  ['b settings lingerOrchestrationTopicsAfterRun: true', /^lingerOrch\w+: has no/],
  ['b script save', /^save has no/],
  [seq('b topicBy: [ :t | ]'), /nothing to do/],
  [seq("'text'"), /made by topicBy:/],
  ['', /has no steps/],
])('`%s` is refused before anything starts', async (body, message) => {
  const before = listRuns(phone).length
  expect(await errorOf(`(PharoRelay scriptBy: [ :b | ${body} ]) forkRun`)).toMatch(message)
  expect(listRuns(phone)).toHaveLength(before)
})

test("a run that an agent's code forks starts only once a person agrees", async () => {
  const { json } = await stack.cli(
    'topic',
    'new',
    '--title',
    'Lead',
    '--agent',
    'scripted',
    '--json',
  )
  const lead = await openTopic(
    phone,
    await phone.until(() => phone.topics.value.find(({ id }) => id === json[0].id)),
  )
  const code = `(PharoRelay scriptBy: [ :b | b name: 'Proposed'. ${seq(topic('Help'))} ]) forkRun`
  lead.prompt(script([{ mcp: 'pharo_eval', input: { code } }]))
  const [approval] = await openApprovals(lead)
  expect(approval.title).toContain('Start the run "Proposed"?')
  expect(listRuns(phone).map(({ title }) => title)).not.toContain('Proposed')
  lead.answer(approval.id, approval.options.find(({ kind }) => kind === 'allow_once').id)
  expect(await openRun(phone, await runNamed('Proposed')).result()).toBe('echo: Help')
})

test('a run outlives the image, whose saved script finds the result', async () => {
  const { waitFor } = gate('quit')
  const begun = join(stack.root, 'begun')
  const steps: Step[] = [{ write: begun, text: '' }, { waitFor }, { say: 'survived' }]
  await image.evaluate(`Smalltalk at: #Saved put:
    (PharoRelay scriptBy: [ :b | b name: 'Long'. ${seq(topic('Slow', ...steps))} ]) forkRun. nil`)
  await vi.waitUntil(() => existsSync(begun), SOON)
  await becomes('(Smalltalk at: #Saved) runId')
  await image.save()
  await image.quit()
  await writeFile(waitFor, '')
  expect(await openRun(phone, await runNamed('Long')).result()).toBe('survived')
  await image.restart()
  await connected()
  expect(await image.evaluate('(Smalltalk at: #Saved) resume; result')).toBe('survived')
})
