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

const PATTERN = /^\s*(?:((?:\w+:\s*\w+\s*)+)|([-+*/\\~<>=@,%|&?!]+)\s*\w+|(\w+))/

export const withCr = (text: string) => text.replace(/\r?\n/g, '\r')
export const withLf = (text: string) => text.replace(/\r\n?/g, '\n')

export const ownerOf = ({ className, classSide }: { className: string; classSide?: boolean }) =>
  classSide ? `${className} class` : className

/** `Foo>>bar` or `Foo class>>bar`. */
export const keyOf = (method: MethodDefinition) => `${ownerOf(method)}>>${method.selector}`

/** Splits a method's source after its message pattern. */
export function splitSource(source: string) {
  const match = PATTERN.exec(source)
  if (!match) throw new Error('CodeError: Message pattern expected')
  const [whole, keywords, binary, unary] = match
  const pattern = whole.trimEnd()
  const selector = keywords?.replace(/:\s*\w+\s*/g, ':') ?? binary ?? unary
  return { selector, pattern: pattern.trimStart(), body: source.slice(pattern.length) }
}
