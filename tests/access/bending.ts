import fc from 'fast-check'

const SEALED = /(?<=")\d+\.[\w+/=-]{30,}(?=")/g
const SEQ = /(?<="seq":)\d+/g

const sealedIn = (frames: string[]) => frames.flatMap((frame) => frame.match(SEALED) ?? [])

/** Changes one character of the cipher text, or of its nonce or tag. */
export function spoil(body: string, where = 20) {
  const at = 2 + (where % (body.length - 6))
  return body.slice(0, at) + (body[at] === 'A' ? 'B' : 'A') + body.slice(at + 1)
}

/** All that a relay can do with frames that it has seen, and no key. */
export const bends = fc.array(
  fc.record({
    kind: fc.constantFrom('alter', 'move', 'renumber', 'replay', 'reorder', 'drop'),
    at: fc.nat(),
    which: fc.nat(),
    other: fc.nat(),
  }),
  { minLength: 1, maxLength: 20, size: 'max' },
)

/** `seen` also has other topics' frames, and the runner's. */
export function bend(honest: string[], seen: string[], steps) {
  const frames = [...honest]
  const bodies = sealedIn(seen)
  for (const { kind, which, other, ...step } of steps) {
    const at = step.at % frames.length
    const change = (pattern: RegExp, to: (found: string) => string) => {
      let left = which % (frames[at].match(pattern)?.length ?? 1)
      frames[at] = frames[at].replace(pattern, (found) => (left-- === 0 ? to(found) : found))
    }
    if (kind === 'alter') change(SEALED, (body) => spoil(body, other))
    if (kind === 'move') change(SEALED, () => bodies[other % bodies.length])
    if (kind === 'renumber') change(SEQ, () => `${other % 12}`)
    if (kind === 'replay') frames.splice(at, 0, seen[other % seen.length])
    if (kind === 'reorder') frames.splice(other % frames.length, 0, ...frames.splice(at, 1))
    if (kind === 'drop' && frames.length > 1) frames.splice(at, 1)
  }
  return frames
}
