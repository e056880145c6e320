/** The package patterns in what a user typed. */
export function splitPatterns(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean)
}
