import type { Named } from './tokens.ts'

/** A file name that is valid inside a token and differs from the names of `others`. */
export function freeName(fileName: string, others: readonly Named[]): string {
  const cleaned = fileName
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replace(/\p{Cc}/gu, ' ')
  const wanted = cleaned.normalize().trim() || 'file'
  for (let count = 1; ; count++) {
    const name = numbered(wanted, count)
    if (!others.some((other) => other.name === name)) return name
  }
}

/** `photo.png`, then `photo-2.png` and so on. */
export function numbered(name: string, count: number): string {
  const [stem, extension] = splitExtension(name)
  return count === 1 ? name : `${stem}-${count}${extension}`
}

export function splitExtension(name: string): [stem: string, extension: string] {
  const extension = /(?<=.)\.\w{1,10}$/.exec(name)?.[0] ?? ''
  return [name.slice(0, name.length - extension.length), extension]
}
