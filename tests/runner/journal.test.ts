import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { fromUtf8, toUtf8 } from '../../shared/support/bytes.ts'
import { MemoryVolume } from '../support/memory-volume.ts'

const batch = (n) => ({ entries: [n], head: { n }, settled: [], parts: [] })

function pendingOf(journal) {
  const count = journal.lastSeq - journal.acknowledged
  const seqs = Array.from({ length: count }, (_, index) => journal.acknowledged + index + 1)
  return seqs.map((seq) => journal.takeForSending(seq).entries[0])
}

test('after any writes, torn writes, compactions and restarts, the relay gets each batch once', () => {
  const action = fc.constantFrom(
    'append',
    'local',
    'tear',
    'deliver',
    'loseAck',
    'compact',
    'restart',
  )
  fc.assert(
    fc.property(fc.array(action, { maxLength: 40 }), (actions) => {
      const volume = new MemoryVolume()
      let journal = new Journal(volume, 'j')
      const written = []
      const relay = []
      let local
      const send = () => {
        expect(journal.resumeAt(relay.length)).toBe(true)
        relay.push(...pendingOf(journal).slice(0, 1))
      }
      for (const [n, name] of actions.entries()) {
        if (name === 'append') {
          journal.append({ batch: batch(n), taken: [`c${n}`], local: { n } }, false)
          written.push(n)
          local = n
        } else if (name === 'local') {
          journal.append({ local: { n } }, false)
          local = n
        } else if (name === 'tear') {
          volume.full = true
          expect(() => journal.append({ batch: batch(-1) }, false)).toThrow('ENOSPC')
          volume.full = false
        } else if (name === 'compact') journal.compact()
        else if (name === 'restart') journal = new Journal(volume, 'j')
        else send()
        if (name === 'deliver') journal.acknowledge(relay.length)
      }
      journal = new Journal(volume, 'j')
      journal.resumeAt(relay.length)
      expect([...relay, ...pendingOf(journal)]).toEqual(written)
      expect([journal.head.n, journal.local.n]).toEqual([written.at(-1), local])
      expect(written.every((n) => journal.hasTaken(`c${n}`))).toBe(true)
    }),
    { numRuns: 500 },
  )
})

test.each([
  ['ahead of a journal that lost its tail', 5],
  ['behind, restored from a backup', 0],
])('unsent batches follow a relay that is %s', (_, relaySeq) => {
  const volume = new MemoryVolume()
  const journal = new Journal(volume, 'j')
  journal.append({ batch: batch('old') }, false)
  journal.takeForSending(1)
  journal.acknowledge(1)
  journal.append({ batch: batch('new') }, false)
  expect(journal.resumeAt(relaySeq)).toBe(false)
  expect(new Journal(volume, 'j').takeForSending(relaySeq + 1).entries).toEqual(['new'])
})

test.each([
  ['"version":1', '"version":2', 'A newer pharo-relay'],
  ['"entries"', '"entr', 'damaged at line 2'],
])('a journal with %s changed to %s is refused untouched', (from, to, message) => {
  const volume = new MemoryVolume()
  new Journal(volume, 'j').append({ batch: batch(1) }, false)
  const changed = toUtf8(fromUtf8(volume.files.get('j')).replace(from, to))
  volume.files.set('j', changed)
  expect(() => new Journal(volume, 'j')).toThrow(message)
  expect(volume.files.get('j')).toBe(changed)
})
