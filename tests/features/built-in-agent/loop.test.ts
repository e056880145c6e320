import { describe, expect, test } from 'vitest'
import { estimate, modelInput } from '../../../runner/features/built-in-agent/core/input.ts'
import { Bench, call, isSummaryRequest, says } from './loop-bench.ts'

const outline = ({ messages }) =>
  messages.map((each) => `${each.role} ${(each.output ?? each.text).split('\n').at(-1)}`.trim())

describe('calls', () => {
  test('run in order, and whatever goes wrong with one goes back to the model', async () => {
    const bench = new Bench()
    bench.approve = async ({ id }) => id !== 'denied'
    bench.evaluate = (source) => {
      if (source === 'throws') throw new Error('No image.')
      return { output: source, isError: false }
    }
    const calls = [
      { ...call('a'), name: 'shell' },
      { ...call('b'), arguments: '{"sou' },
      { ...call('c'), arguments: '{}' },
      ...['throws', 'denied', 'fine'].map((id) => call(id)),
    ]
    expect(await bench.send('Go', says('', ...calls))).toBe('done')
    expect(bench.ran).toEqual(['throws', 'fine'])
    expect(bench.inputs[1].messages.slice(2).map((each) => [each.isError, each.output])).toEqual([
      [true, 'There is no tool "shell". The tools are: evaluate.'],
      [true, 'The arguments are not valid JSON.'],
      [true, '"source" is missing.'],
      [true, 'No image.'],
      [true, 'The user did not allow this, so it was not run.'],
      [false, 'fine'],
    ])
  })

  test('of a reply that uses an id twice are discarded with it', async () => {
    const bench = new Bench()
    const reply = says('Both.', call('a'), call('b'), call('a'))
    await expect(bench.send('Go', reply)).rejects.toThrow('none was run')
    expect(bench.ran).toEqual([])
    expect(outline(modelInput(bench.history))).toEqual(['user Go'])
  })

  test('never repeat an id, even after compaction', async () => {
    const bench = new Bench()
    await bench.send('One', says('', call('a')))
    await bench.send('/compact')
    await bench.send('Two', says('', call('a'), call('a_2')))
    expect(bench.results.map((result) => result.call)).toEqual(['a', 'a_3', 'a_2'])
  })

  test('keep what finished on a cancel, start nothing more, and give the image back', async () => {
    const bench = new Bench()
    const holds = []
    bench.hold = async () => {
      holds.push('taken')
      return async () => holds.push('released')
    }
    bench.evaluate = (source) => {
      if (source === 'b') bench.turn.abort()
      return { output: source, isError: false }
    }
    expect(await bench.send('Go', says('', call('a'), call('b'), call('c')))).toBe('cancelled')
    expect(bench.results.map(({ state }) => state)).toEqual(['completed', 'completed', 'cancelled'])
    expect([bench.ran, bench.inputs.length, holds]).toEqual([['a', 'b'], 1, ['taken', 'released']])
  })
})

describe('the limit on', () => {
  test('tool turns ends a run that would go on, but lets the last result be answered', async () => {
    const steps = (count) => Array.from({ length: count }, (_, n) => says('', call(`c${n}`)))
    expect(await new Bench().send('Go', ...steps(20))).toBe('done')
    const bench = new Bench()
    expect(await bench.send('Go', ...steps(30))).toBe('limit')
    expect(bench.ran).toHaveLength(20)
  })

  test('a request ends it even where the provider never answers', async () => {
    const bench = new Bench()
    const outcome = bench.send('Go', () => new Promise(() => {})).catch(String)
    await bench.clock.advance(119_999)
    expect(bench.history.at(-1).type).not.toBe('end')
    await bench.clock.advance(1)
    expect(await outcome).toMatch('within 120 s')
    expect(bench.history.at(-1)).toMatchObject({ type: 'end', ending: 'failed' })
  })

  test('output cuts and marks it, between characters', async () => {
    const bench = new Bench()
    bench.limits.outputCharacters = 4
    bench.evaluate = (output) => ({ output, isError: false })
    await bench.send('Go', says('', call('abcd'), call('abcde'), call('ab😀e')))
    expect(bench.results.map(({ output, isTruncated }) => [output, isTruncated])).toEqual([
      ['abcd', undefined],
      ['abc…', true],
      ['ab…', true],
    ])
  })
})

describe('compaction', () => {
  test('changes the input and not the history', async () => {
    const bench = new Bench()
    await bench.send('One', says('', call('a')))
    const before = structuredClone(bench.history)
    await bench.send('/compact')
    await bench.send('/compact')
    await bench.send('Two')
    expect(bench.history.slice(0, before.length)).toEqual(before)
    expect(bench.inputs.filter(isSummaryRequest)).toHaveLength(1)
    expect(outline(bench.inputs.at(-1))).toEqual(['user SUMMARY', 'user Two'])
  })

  test.each([
    [7900, ['user One', 'assistant Hi', 'user Two']],
    [7990, ['user SUMMARY', 'user Two']],
  ])('comes at 80%% of 10,000 tokens, here %i and a little', async (input, expected) => {
    const bench = new Bench()
    bench.capacity = 10_000
    await bench.send('One', { ...says('Hi'), use: { input, output: 1 } })
    await bench.send('Two')
    expect(outline(bench.inputs.at(-1))).toEqual(expected)
  })

  test('comes at 60,000 characters otherwise, and keeps the request and the last calls', async () => {
    const bench = new Bench()
    bench.limits.toolTurns = 4
    bench.evaluate = (source) => ({ output: `${'x'.repeat(16_000)}\n${source}`, isError: false })
    expect(await bench.send('Go', ...[...'abcd'].map((id) => says('', call(id))))).toBe('done')
    expect(bench.inputs.findIndex(isSummaryRequest)).toBe(4)
    expect(outline(bench.inputs[5])).toEqual([
      'user Go',
      'assistant SUMMARY',
      'assistant',
      'tool d',
    ])
  })

  test('that gives no summary changes nothing', async () => {
    const bench = new Bench()
    await bench.send('One')
    bench.summarize = () => says(' ')
    await expect(bench.send('/compact')).rejects.toThrow('no summary')
    expect(outline(modelInput(bench.history))).toEqual(['user One', 'assistant Done.'])
  })

  test('cannot save a request that is too large, which is then not sent', async () => {
    const bench = new Bench()
    bench.capacity = 1000
    await expect(bench.send('é'.repeat(500))).rejects.toThrow('m holds 1000')
    expect(bench.inputs).toEqual([])
  })
})

test('the estimate is the measured input plus the bytes since, until a summary', async () => {
  const bench = new Bench()
  await bench.send('One', { ...says('é'), use: { input: 7, output: 1 } })
  const added = Buffer.byteLength(',{"role":"assistant","text":"é","calls":[]}')
  expect(estimate(bench.history)).toMatchObject({ measured: 7, tokens: 7 + added })
  await bench.send('/compact')
  const { measured, tokens, characters } = estimate(bench.history)
  expect([measured, tokens]).toEqual([undefined, characters])
})
