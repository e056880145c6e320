import type { Scanner } from './scanner.ts'

const SIGNIFICANT = /[^'"$#()[\]]*(['"$#()[\]])/y

/** Consumes a method's body up to and including the bracket that closes it. */
export function skipBody(scanner: Scanner, name: string): void {
  const start = scanner.position
  let blocks = 1
  /** Inside `#( )` a bracket is only a symbol. */
  let literalArrays = 0
  while (blocks > 0) {
    const char = scanner.match(SIGNIFICANT)?.[1]
    if (char === undefined) scanner.fail(`the method ${name} has no closing ]`, start)
    if (char === "'" || char === '"') {
      scanner.position--
      scanner.quoted(char)
    } else if (char === '$') scanner.position++
    else if (literalArrays > 0) literalArrays += Number(char === '(') - Number(char === ')')
    else if (char === '#' && scanner.next === '(') {
      scanner.position++
      literalArrays = 1
    } else blocks += Number(char === '[') - Number(char === ']')
  }
}
