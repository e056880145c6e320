import fc from 'fast-check'
import { expect, test } from 'vitest'
import { shop } from './support.ts'

const side = fc.constantFrom('image', 'files')
const selector = fc.constantFrom('a', 'b', 'c')
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ do: fc.constant('edit'), side, selector }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('remove'), side, selector }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('editDuringImport'), selector }) },
  {
    weight: 7,
    arbitrary: fc.record({ do: fc.constantFrom('import', 'export', 'status', 'save', 'restart') }),
  },
)

test('in any interleaving, every edit survives or stands in a reported conflict', async () => {
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 30, size: 'max' }),
    async (steps) => {
      const { image, open, edit, cart } = await shop()
      /** Edits that nobody has typed over, and that a restart has not taken before any export. */
      let owed: { selector: string; body: string | undefined }[] = []
      let count = 0
      const holds = (where, { selector, body }) => cart[where]()[selector] === body
      const type = (where, selector, body) => {
        owed = owed.filter((each) => each.selector !== selector || !holds(where, each))
        edit(where, { [selector]: body })
        if (body) owed.push({ selector, body })
      }
      const sync = (direction) =>
        open()
          .apply(direction, [])
          .catch((error) => expect(error.code).toBe('conflict'))

      for (const { do: action, side, selector } of steps) {
        if (action === 'edit') type(side, selector, `^ ${++count}`)
        else if (action === 'remove') {
          await open().status([])
          const shared = cart.image()[selector] && cart.image()[selector] === cart.files()[selector]
          type(side, selector, undefined)
          if (shared) owed.push({ selector, body: undefined })
        } else if (action === 'editDuringImport') {
          image.afterExport.push(() => type('image', selector, `^ ${++count}`))
          await sync('import')
        } else if (action === 'status') await open().status([])
        else if (action === 'save') image.save()
        else if (action === 'restart') {
          image.restart()
          owed = owed.filter((each) => holds('files', each) || (each.body && holds('image', each)))
        } else await sync(action)
        expect(owed.filter((each) => !holds('image', each) && !holds('files', each))).toEqual([])
      }

      const { differences } = await open().status([])
      const conflicts = differences
        .filter((each) => each.side === 'conflict')
        .map(({ name }) => name)
      const others = differences.filter((each) => each.side !== 'conflict')
      await open().decide(
        [],
        Object.fromEntries(others.map(({ id, side }) => [id, side === 'image' ? side : 'files'])),
      )
      for (const each of owed) {
        const copies = ['image', 'files'].filter((where) => holds(where, each)).length
        expect(copies).toBe(conflicts.includes(`Cart>>${each.selector}`) ? 1 : 2)
      }
    },
  )
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 60) })
})
