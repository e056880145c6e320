/** Whether one of the patterns names the package. `*` stands for any text. */
export function matchesAny(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => matches(pattern, name))
}

export function isLiteral(pattern: string): boolean {
  return !pattern.includes('*')
}

function matches(pattern: string, name: string): boolean {
  if (isLiteral(pattern)) return pattern === name
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop() ?? ''
  if (!name.startsWith(first)) return false
  let offset = first.length
  for (const part of rest) {
    const found = name.indexOf(part, offset)
    if (found < 0) return false
    offset = found + part.length
  }
  return name.slice(offset).endsWith(last)
}
