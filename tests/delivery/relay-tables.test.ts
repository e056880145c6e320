import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { migrate } from '../../worker/support/migrate.ts'
import { TOPIC_TABLES, TopicContents } from '../../worker/topic/contents.ts'
import { CombinedStore } from '../../worker/workspace/combined-store.ts'
import { Directory } from '../../worker/workspace/directory.ts'
import { WORKSPACE_TABLES } from '../../worker/workspace/tables.ts'
import { ObjectStorage } from '../simulation/platform/object-storage.ts'

const RUNS = { seed: 1, numRuns: 25 }

/** An object's storage as 0.1.0 left it. */
function firstVersion(tables) {
  const storage = new ObjectStorage(() => {})
  onTestFinished(() => storage.close())
  migrate(storage, tables.slice(0, 1))
  storage.commit()
  return storage
}

const size = fc.constantFrom(0, 10, 9_000, 20_000, 40_000)
const bodyOf = (seq: number, chars: number) => `1.${seq}`.padEnd(chars, 'x')

test('opening the tables of 0.1.0 writes nothing, and the first batch raises their version', () => {
  const storage = firstVersion(TOPIC_TABLES)
  expect(migrate(storage, TOPIC_TABLES)).toBeUndefined()
  const contents = new TopicContents(storage)
  expect([contents.head(), contents.pageAfter(0).rows]).toEqual([[], []])
  expect(storage.isDirty).toBe(false)
  contents.append([{ seq: 1, body: '1.body' }])
  expect(migrate(storage, TOPIC_TABLES.slice(0, 1))).toMatchObject({ code: 'version' })
})

test('any batches, after any rows of 0.1.0, read back from every place with the latest head', () => {
  const piece = fc.tuple(fc.constantFrom('card', 'plan', 'offer'), size)
  const write = fc.tuple(fc.array(size, { minLength: 1, maxLength: 4 }), piece)
  const property = fc.property(fc.array(size, { maxLength: 3 }), fc.array(write), (old, writes) => {
    const storage = firstVersion(TOPIC_TABLES)
    const rows = []
    const add = (chars) =>
      rows[rows.push({ seq: rows.length + 1, body: bodyOf(rows.length, chars) }) - 1]
    for (const { seq, body } of old.map(add))
      storage.sql.exec('INSERT INTO log VALUES (?, ?)', seq, body)
    const head = { card: { key: 'card', seq: 0, body: '1.first' } }
    const writer = new TopicContents(storage)
    writer.putHead(head.card)
    for (const [sizes, [key, chars]] of writes) {
      const added = sizes.map(add)
      head[key] = { key, seq: rows.length, body: bodyOf(rows.length, chars) }
      writer.append(added, [head[key]])
    }
    for (const contents of [writer, new TopicContents(storage)]) {
      expect(contents.lastSeq).toBe(rows.length)
      expect(Object.fromEntries(contents.head().map((each) => [each.key, each]))).toEqual(head)
      expect(contents.card()).toEqual(head.card)
    }
    for (const row of rows) {
      const newer = writer.pageAfter(row.seq - 1).rows
      const older = writer.pageBefore(row.seq + 1).rows
      expect([newer[0], older.at(-1)]).toEqual([row, row])
      expect(newer).toEqual(rows.slice(row.seq - 1, row.seq - 1 + newer.length))
      expect(older).toEqual(rows.slice(row.seq - older.length, row.seq))
    }
  })
  fc.assert(property, RUNS)
})

test('the combined store acts as a map, whatever the sizes, over keys that 0.1.0 stored', () => {
  const step = fc.tuple(fc.constantFrom('a/1', 'a/2', 'a/3', 'a/old'), fc.option(size))
  const property = fc.property(fc.array(step, { size: 'medium' }), (steps) => {
    const storage = firstVersion(WORKSPACE_TABLES)
    storage.kv.put('a/old', 'kept')
    const expected = new Map([['a/old', 'kept']])
    const store = new CombinedStore(storage)
    for (const [index, [key, chars]] of steps.entries()) {
      if (chars === null) for (const each of [store, expected]) each.delete(key)
      else store.put(key, expected.set(key, bodyOf(index, chars)).get(key))
      const reopened = new CombinedStore(storage)
      expect(new Map(reopened.list({ prefix: 'a/' }))).toEqual(expected)
      expect(reopened.get(key)).toBe(expected.get(key))
    }
  })
  fc.assert(property, RUNS)
})

test('changes that could not be saved together are all forgotten', () => {
  const storage = firstVersion(WORKSPACE_TABLES)
  const store = new CombinedStore(storage)
  store.put('a', 'before')
  vi.spyOn(storage.kv, 'put').mockImplementationOnce(() => {
    throw new Error('Past the quota')
  })
  const change = () => {
    store.put('a', 'after')
    store.put('b', 'after')
  }
  expect(() => store.together(change)).toThrow('Past the quota')
  expect([store.get('a'), store.get('b')]).toEqual(['before', undefined])
})

test('the list has the highest summary of each topic, and none of a deleted one', () => {
  const step = fc.tuple(fc.nat(12), fc.option(fc.nat(20), { freq: 20 }), size)
  const property = fc.property(fc.array(step, { size: 'medium' }), (steps) => {
    const storage = firstVersion(WORKSPACE_TABLES)
    const open = () => new Directory(storage.sql, new CombinedStore(storage))
    const expected = new Map()
    for (const [number, version, chars] of steps) {
      const summary = { id: `t${number}`, runner: 'r', version, card: bodyOf(number, chars / 4) }
      const known = expected.get(summary.id)
      if (version === null) {
        open().markDeleted(summary.id)
        expected.set(summary.id, null)
      } else {
        const isNews = known === undefined || known?.version < version
        expect(open().record(summary)).toBe(isNews)
        if (isNews) expected.set(summary.id, summary)
      }
    }
    expect(new Set(open().topics())).toEqual(new Set([...expected.values()].filter(Boolean)))
  })
  fc.assert(property, RUNS)
})
