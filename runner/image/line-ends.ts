/** An image keeps source and comments with CR alone. */
export function toImageText(text: string): string {
  return text.replace(/\r?\n/g, '\r')
}

export function fromImageText(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
