import type { SealContext } from './keyring.ts'

/** Every kind of sealed body, and what its seal is bound to. */
export const places = {
  row: (topic: string, seq: number): SealContext => ({ kind: 'log row', topic, id: seq }),
  live: (topic: string): SealContext => ({ kind: 'live delta', topic, id: '' }),
  head: (topic: string, key: string, seq: number): SealContext => ({
    kind: 'head piece',
    topic,
    id: `${key}@${seq}`,
  }),
  part: (topic: string, blob: string, index: number): SealContext => ({
    kind: 'blob part',
    topic,
    id: `${blob}#${index}`,
  }),
  command: (topic: string, id: string): SealContext => ({ kind: 'command', topic, id }),
  outcome: (topic: string, id: string): SealContext => ({ kind: 'command outcome', topic, id }),
  alert: (topic: string, id: string): SealContext => ({ kind: 'alert', topic, id }),
  query: (runner: string, id: string): SealContext => ({ kind: 'query', id: `${runner}/${id}` }),
  typing: (runner: string): SealContext => ({ kind: 'typing', id: runner }),
  result: (id: string): SealContext => ({ kind: 'query result', id }),
  runner: (id: string): SealContext => ({ kind: 'runner card', id }),
  device: (id: string): SealContext => ({ kind: 'device card', id }),
  grant: (device: string): SealContext => ({ kind: 'key grant', id: device }),
  history: (): SealContext => ({ kind: 'key history', id: '' }),
  invitation: (): SealContext => ({ kind: 'pairing invitation', id: '' }),
}
