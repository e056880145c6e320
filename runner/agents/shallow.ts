const MAX_NESTING = 64

/** An agent's own JSON, cut off at a depth that can be printed without overflowing the stack. */
export function shallow(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_NESTING) return '(nested too deeply to show)'
  if (Array.isArray(value)) return value.map((member) => shallow(member, depth + 1))
  const fields = Object.entries(value).map(([key, member]) => [key, shallow(member, depth + 1)])
  return Object.fromEntries(fields)
}
