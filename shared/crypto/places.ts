import type { Place } from './keyring.ts'

/** Every kind of sealed body, and what its seal is bound to. */
export const places = {
  row: (topic: string, seq: number): Place => ({ kind: 'log row', topic, id: seq }),
  live: (topic: string): Place => ({ kind: 'live delta', topic, id: '' }),
  head: (topic: string, key: string, seq: number): Place => ({
    kind: 'head piece',
    topic,
    id: `${key}@${seq}`,
  }),
  part: (topic: string, blob: string, index: number): Place => ({
    kind: 'blob part',
    topic,
    id: `${blob}#${index}`,
  }),
  command: (topic: string, id: string): Place => ({ kind: 'command', topic, id }),
  outcome: (topic: string, id: string): Place => ({ kind: 'command outcome', topic, id }),
  alert: (topic: string, id: string): Place => ({ kind: 'alert', topic, id }),
  query: (runner: string, id: string): Place => ({ kind: 'query', id: `${runner}/${id}` }),
  result: (id: string): Place => ({ kind: 'query result', id }),
  runner: (id: string): Place => ({ kind: 'runner card', id }),
  device: (id: string): Place => ({ kind: 'device card', id }),
  grant: (device: string): Place => ({ kind: 'key grant', id: device }),
  history: (): Place => ({ kind: 'key history', id: '' }),
  invitation: (): Place => ({ kind: 'pairing invitation', id: '' }),
}
