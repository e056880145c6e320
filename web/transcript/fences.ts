/** Splits text into alternating prose and code, prose first. An unclosed fence stays prose. */
export function splitAtFences(text: string): string[] {
  const parts: string[] = []
  let proseStart = 0
  let open: { fence: string; start: number; end: number } | undefined
  for (const { 0: line, 1: fence = '', 2: language, index } of text.matchAll(/^(`{3,})(\w*)$/gm)) {
    if (!open) open = { fence, start: index, end: index + line.length + 1 }
    else if (!language && fence.length >= open.fence.length) {
      parts.push(text.slice(proseStart, open.start), text.slice(open.end, index))
      proseStart = index + line.length + 1
      open = undefined
    }
  }
  return [...parts, text.slice(proseStart)]
}
