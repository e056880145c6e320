export interface Named {
  readonly name: string
}

/** How a prompt names one of its files. */
export function tokenOf({ name }: Named): string {
  return `[${name}]`
}

/** Those of `files` whose token is still in `text`. */
export function namedIn<File extends Named>(text: string, files: readonly File[]): File[] {
  return files.filter((file) => text.includes(tokenOf(file)))
}

/** `text`, followed by the tokens that it lacks. */
export function withTokens(text: string, files: readonly Named[]): string {
  const missing = files.map(tokenOf).filter((token) => !text.includes(token))
  return [text, ...missing].filter(Boolean).join(' ')
}
