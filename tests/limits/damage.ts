import fc from 'fast-check'

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    0.5,
    2 ** 53,
    '',
    '1.',
    '9.AAAA',
    '__proto__',
    '..',
    '\0',
  ),
)

function pathsIn(value, path: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null) return [path]
  return [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))]
}

function replaced(value, [key, ...rest]: string[], by) {
  if (key === undefined) return by
  const copy = Array.isArray(value) ? [...value] : { ...value }
  copy[key] = replaced(value[key], rest, by)
  return copy
}

/** One of `samples`, with an odd value at one place in it. */
export function damagedValue(samples: unknown[]) {
  return fc.tuple(fc.constantFrom(...samples), fc.nat(), odd).map(([sample, pick, by]) => {
    const paths = pathsIn(sample)
    return replaced(sample, paths[pick % paths.length], by)
  })
}

/** The JSON of one of `samples`, with an odd value in it or a stretch of its text replaced. */
export function damagedJson(samples: unknown[]) {
  const spliced = fc
    .tuple(
      fc.constantFrom(...samples),
      fc.nat(),
      fc.nat(8),
      fc.string({ unit: 'binary', maxLength: 3 }),
    )
    .map(([sample, pick, length, insert]) => {
      const text = JSON.stringify(sample)
      const at = pick % text.length
      return text.slice(0, at) + insert + text.slice(at + length)
    })
  const odder = damagedValue(samples).map((value) => JSON.stringify(value) ?? '')
  return fc.oneof({ arbitrary: odder, weight: 3 }, spliced)
}
