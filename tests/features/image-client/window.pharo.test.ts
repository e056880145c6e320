// The window's SUnit tests, and the window over a real runner. Both need an image with Spec.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { beforeAll, beforeEach, expect, test, vi } from 'vitest'
import { ourPackage } from '../../../runner/image/package-files.ts'
import { readTonel } from '../../support/pharo/tonel-reader.ts'
import { script } from '../../support/scripted-agent.ts'
import { openTopic } from '../../support/topics.ts'
import { useStack } from '../undo/support.ts'

const files = await ourPackage('UI-Tests')
const sunitTests = [...files]
  .filter(([file]) => file.endsWith('Test.class.st'))
  .flatMap(([, text]) => readTonel('PharoRelay-UI-Tests', text).methods)
  .filter(({ selector }) => /^test\w*$/.test(selector))

const world = useStack()
const SOON = { timeout: 60_000 }
let hasSpec: boolean

beforeAll(async () => {
  const isConnected = () =>
    world.image.evaluate('PharoRelayConnection current isConnected').catch(String)
  await vi.waitUntil(async () => (await isConnected()) === true, SOON)
  hasSpec = await world.image.hasClass('SpPresenter')
  expect(await world.image.hasClass('PharoRelayWindow')).toBe(hasSpec)
  if (hasSpec) await world.image.load('PharoRelay-UI-Tests', files)
})
beforeEach(({ skip }) => skip(!hasSpec, 'This image has no Spec.'))

test.each(sunitTests)('$className>>$selector', async ({ className, selector }) => {
  const code = `(${className} selector: #${selector}) runCaseManaged. true`
  expect(await world.image.evaluate(code)).toBe(true)
})

/** Does what the window has deferred, and then evaluates `code` with its parts at hand. */
function inWindow(code: string) {
  return world.image.evaluate(`| window part |
    window := Smalltalk globals at: #OpenWindow.
    window application runUntil: [ true ].
    part := [ :path | path inject: window into: [ :parent :name | parent instVarNamed: name ] ].
    ${code.replace(/\{([\w ]+)\}/g, '(part value: #( $1 ))')}`)
}
const shown = (code: string) => expect.poll(() => inWindow(code), SOON)
const CHAT = '{chat transcript} text asString'
const STATUS = '{topicList} columns second readObject: {topicList} selectedItem'

test('a turn is steered from the window, which then outlives the runner', async () => {
  const { image, stack, client } = world
  await image.evaluate(`Smalltalk globals
    at: #OpenWindow put: (PharoRelayWindow newApplication: PharoRelayQueueingApplication new).
    (Smalltalk globals at: #OpenWindow) open. nil`)
  await shown('{agentList} listItems asArray').toContain('scripted')
  await inWindow(
    "{titleInput} text: 'Cart'. {agentList} selectItem: 'scripted'. {newButton} click. nil",
  )
  await shown('{chat heading} label').toBe('Cart (scripted)')
  await expect.poll(() => client.topics.value.map(({ title }) => title)).toEqual(['Cart'])

  const gate = join(stack.dir, 'gate')
  const prompt = script([{ say: 'First half' }, { waitFor: gate }, { ask: 'Run ls' }])
  await inWindow(`{chat composer input} text: '${prompt}'. {chat composer sendButton} click. nil`)
  await shown(CHAT).toMatch(/Agent\rFirst half$/)
  await shown(STATUS).toBe('Working')

  await writeFile(gate, '')
  await shown(STATUS).toBe('Needs you')
  // A button takes no click in its first half second, so this clicks until one counts.
  await shown(`{chat approvalArea} children do: [ :each | (each instVarNamed: #buttons) first click ].
    ${CHAT}`).toContain('Run ls: allow')
  await shown(STATUS).toBe('Turn ended')

  await inWindow(`{chat composer} attach: (Form extent: 8 @ 8 depth: 32).
    {chat composer sendButton} click. nil`)
  await shown(CHAT).toContain('echo: [screen-1.png]')
  const topic = await openTopic(client, client.topics.value[0])
  await expect
    .poll(() => topic.items.value.findLast(({ kind }) => kind === 'human'))
    .toMatchObject({ attachments: [{ name: 'screen-1.png', mimeType: 'image/png' }] })

  await stack.runner.stop()
  await shown(STATUS).toBe('Offline')
  await inWindow("{chat composer input} text: 'keep me'. {chat composer sendButton} click. nil")
  await shown('{problem} label').toMatch(/runner/)
  expect(await inWindow('{chat composer input} text asString')).toBe('keep me')

  await stack.runner.start()
  await shown(STATUS).toBe('Turn ended')
  await inWindow('{chat composer sendButton} click. nil')
  await shown(CHAT).toContain('echo: keep me')

  const failing = script([{ error: 'Out of quota' }])
  await inWindow(`{chat composer input} text: '${failing}'. {chat composer sendButton} click. nil`)
  await shown(STATUS).toBe('Failed')
})
