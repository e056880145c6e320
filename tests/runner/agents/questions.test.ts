import { expect, test, vi } from 'vitest'
import { Interpreter } from '../../../runner/agents/interpreter.ts'

function start() {
  const timers: (() => void)[] = []
  const after = (_ms, task) => {
    timers.push(task)
    return () => {}
  }
  const ask = vi.fn(async (_call) => 'once')
  const interpreter = new Interpreter('/topic', { ask, tool() {} }, { now: () => 0, after })
  const options = [{ optionId: 'once', name: 'Allow', kind: 'allow_once' }]
  const request = (fields) => interpreter.ask({ toolCall: { toolCallId: 'c', ...fields }, options })
  const update = (fields) =>
    interpreter.update({ sessionUpdate: 'tool_call_update', toolCallId: 'c', ...fields })
  return { interpreter, timers, ask, request, update }
}

test('a question with an empty input shows the input that follows it', async () => {
  const { ask, request, update } = start()
  const answer = request({ title: 'pharo_eval', rawInput: {} })
  update({ status: 'in_progress', rawInput: { code: '3 + 4' } })
  await answer
  expect(ask.mock.calls).toMatchObject([
    [{ status: 'pending', input: expect.stringContaining('3 + 4') }, expect.anything()],
  ])
})

test('a question about a tool that takes no input is still asked', async () => {
  const { request, timers } = start()
  const answer = request({ title: 'pharo_save_image', rawInput: {} })
  timers[0]()
  expect(await answer).toEqual({ outcome: { outcome: 'selected', optionId: 'once' } })
})

test.each(['cancel', 'endTurn'])('a question held back is dropped by %s', async (event) => {
  const { interpreter, ask, request, timers } = start()
  const answer = request({ rawInput: {} })
  interpreter[event]()
  timers[0]()
  expect(await answer).toEqual({ outcome: { outcome: 'cancelled' } })
  expect(ask).not.toHaveBeenCalled()
})

test('a question held back at a normal end of turn is still asked', async () => {
  const { interpreter, request, timers } = start()
  const answer = request({ rawInput: {} })
  interpreter.endTurn({ keepQuestions: true })
  timers[0]()
  expect(await answer).toEqual({ outcome: { outcome: 'selected', optionId: 'once' } })
})

test("a title that only repeats the input does not replace the tool's name", async () => {
  const { ask, request, update } = start()
  update({ title: 'pharo_eval (pharo MCP Server)' })
  await request({ title: '{"code":"3 + 4"}', rawInput: { code: '3 + 4' } })
  expect(ask.mock.calls[0][0].title).toBe('pharo_eval (pharo MCP Server)')
})
