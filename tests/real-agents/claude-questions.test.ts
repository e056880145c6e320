import { expect, onTestFinished, test } from 'vitest'
import { questionOf } from '../../shared/index.ts'
import { startRig } from './rig.ts'

const options = [
  { label: 'Set', description: 'Each once', preview: 'Set new' },
  { label: 'Bag', description: 'Counts repeats' },
]
const question = { question: 'Which collection?', header: 'Kind', options, multiSelect: false }
const tool = { name: 'AskUserQuestion', input: { questions: [question] } }

test('Claude Code asks a multiple-choice question, and its model gets the answer', async () => {
  const rig = await startRig('claude')
  onTestFinished(rig.stop)

  const answered = rig.prompt('Choose', { tool }, { text: 'A Bag, then.' })
  const asked = await answered.question()
  expect(rig.model.requests.at(-1)).toContain('"name":"AskUserQuestion"')
  expect(questionOf(asked)).toMatchObject({
    message: 'Which collection?',
    fields: [
      { label: 'Kind', type: 'oneOf', choices: options },
      { label: 'Other', type: 'text' },
    ],
  })
  const fields = ['--field', 'Kind=Bag', '--field', 'Other=keep it sorted']
  expect(await rig.stack.cli('answer', rig.topic.id, ...fields)).toMatchObject({ code: 0 })
  await rig.topic.until(() => !rig.topic.head.value.approvals?.length)
  await answered.done()
  expect(rig.model.requests.at(-1)).toContain(String.raw`\"Which collection?\"=\"Bag\"`)
  expect(rig.model.requests.at(-1)).toContain('keep it sorted')

  const declined = rig.prompt('Choose again', { tool }, { text: 'I will pick.' })
  await (await declined.question()).answer('deny')
  await rig.topic.until(() => !rig.topic.head.value.approvals?.length)
  await declined.done()

  const cancelled = rig.prompt('Once more', { tool })
  await cancelled.question()
  await rig.topic.cancel().settled
  await rig.topic.until(() => !rig.topic.head.value.approvals?.length)
  // A detail would say that the agent had to be stopped.
  expect(await cancelled.ended()).toSatisfy((end) => end.reason === 'cancelled' && !end.detail)
})
