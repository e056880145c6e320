export interface ClassDefinition {
  kind: 'Class' | 'Trait'
  name: string
  package: string
  tag?: string
  comment: string
  /** The rest of Tonel's metadata: superclass, instVars and so on. */
  fields: Record<string, string | string[]>
}

export interface MethodDefinition {
  className: string
  classSide: boolean
  selector: string
  protocol: string
  package: string
  /** With CR line ends, as an image keeps it. */
  source: string
}

export interface Definitions {
  classes: ClassDefinition[]
  methods: MethodDefinition[]
}

export const withCr = (text: string) => text.replace(/\r?\n/g, '\r')
export const withLf = (text: string) => text.replace(/\r\n?/g, '\n')

export const ownerOf = ({ className, classSide }: { className: string; classSide?: boolean }) =>
  classSide ? `${className} class` : className

/** `Foo>>bar` or `Foo class>>bar`. */
export const keyOf = (method: MethodDefinition) => `${ownerOf(method)}>>${method.selector}`

/** Pharo compares the names of packages without regard to case. */
export const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase()

/** Thrown for input on which no recording says what Pharo does. */
export class NotModelled extends Error {
  constructor(what: string) {
    super(`The stand-in does not model ${what}. Test it on a real Pharo, or record it.`)
  }
}
