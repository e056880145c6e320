/** `text` as one Smalltalk string literal. The quote is the only character with a meaning there. */
export function stringLiteral(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}
