import { expect, test } from 'vitest'
import { deferred } from '../../shared/support/deferred.ts'
import { Completer } from '../../web/completion/completion.ts'

function slowCompletion() {
  const asked = []
  const completion = new Completer([
    {
      label: 'Words',
      typedAt: (text, caret) => /@\w*$/.exec(text.slice(0, caret))?.[0],
      suggest(typed) {
        const { promise, resolve } = deferred<{ text: string }[]>()
        const answer = (...texts: string[]) => {
          resolve(texts.map((text) => ({ text })))
          return new Promise((settled) => setImmediate(settled))
        }
        asked.push({ typed, answer })
        return promise
      },
    },
  ])
  const type = (text: string) => completion.update(text, text.length)
  const offered = () => completion.offer.value?.suggestions.map(({ text }) => text)
  return { completion, asked, type, offered }
}

test('fast typing asks only for the latest word, and never offers what no longer fits', async () => {
  const { asked, type, offered } = slowCompletion()
  for (const text of ['@', '@B', '@Ba']) type(text)
  await asked[0].answer('@Array')
  expect(offered()).toBeUndefined()
  expect(asked.map(({ typed }) => typed)).toEqual(['@', '@Ba'])
  await asked[1].answer('@Bag', '@Barrier')
  type('@Bar')
  expect(offered()).toEqual(['@Barrier'])
})

test('a late answer does not reopen a closed popup', async () => {
  const { completion, asked, type, offered } = slowCompletion()
  type('@B')
  completion.close()
  await asked[0].answer('@Bag')
  expect(offered()).toBeUndefined()
})
