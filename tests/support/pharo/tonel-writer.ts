// Lays files out as Pharo's TonelWriterV3 does.
import {
  type ClassDefinition,
  type Definitions,
  type MethodDefinition,
  withLf,
} from './definitions.ts'

const FIELD_ORDER = {
  Class: 'superclass type traits classTraits instVars classVars pools classInstVars'.split(' '),
  Trait: 'instVars classInstVars traits classTraits'.split(' '),
}

const quote = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`
const bySelector = (a: MethodDefinition, b: MethodDefinition) =>
  Number(a.selector > b.selector) - Number(a.selector < b.selector)

/** Tonel takes whole words until it has seen the selector, so `depth^7` is all pattern to it. */
function splitSource({ selector, source }: MethodDefinition) {
  const text = withLf(source).replace(/^\s*(?:"(?:[^"]|"")*")?/, '')
  const parts = selector.split(/(?<=:)/).map((part) => part.replace(/\W/g, '\\$&'))
  const hasSelector = new RegExp(parts.join('.*'), 's')
  let pattern = ''
  while (!hasSelector.test(pattern) || /[-:+/\\*~<>=@,%|&?!]\s*$/.test(pattern)) {
    const [word] = /^\s*[^\s.]*/.exec(text.slice(pattern.length))
    if (word === '')
      throw new Error(`TonelWriteError: Cannot find selector in source for ${selector}`)
    pattern += word
  }
  return { pattern: pattern.trimStart(), body: text.slice(pattern.length) }
}

function writeMethod(method: MethodDefinition, isTrait: boolean) {
  const { pattern, body } = splitSource(method)
  const side = isTrait ? 'classSide' : 'class'
  const owner = method.classSide ? `${method.className} ${side}` : method.className
  return `\n{ #category : ${quote(method.protocol)} }\n${owner} >> ${pattern} [${body}\n]\n`
}

export function writeClass(definition: ClassDefinition, methods: MethodDefinition[]) {
  const { kind, name, tag, comment, fields } = definition
  const entries = [
    ['name', name],
    ...FIELD_ORDER[kind].map((key) => [key, fields[key]]),
    ['category', tag ? `${definition.package}-${tag}` : definition.package],
    ['package', definition.package],
    ['tag', tag],
  ].filter(([, value]) => value?.length)
  const lines = entries.map(([key, value]) =>
    Array.isArray(value)
      ? `\t#${key} : [\n${value.map((each) => `\t\t${quote(each)}`).join(',\n')}\n\t]`
      : `\t#${key} : ${quote(value)}`,
  )
  const own = methods.filter(({ className }) => className === name).sort(bySelector)
  return [
    comment ? `"\n${withLf(comment).replaceAll('"', '""')}\n"\n` : '',
    `${kind} {\n${lines.join(',\n')}\n}\n`,
    ...[true, false]
      .flatMap((side) => own.filter(({ classSide }) => classSide === side))
      .map((method) => writeMethod(method, kind === 'Trait')),
  ].join('')
}

export function writePackage(
  name: string,
  { classes, methods }: Definitions,
  isTrait = (_name: string) => false,
) {
  const files: Record<string, string> = { 'package.st': `Package { #name : ${quote(name)} }\n` }
  for (const each of classes) {
    files[`${each.name}.${each.kind.toLowerCase()}.st`] = writeClass(each, methods)
  }
  for (const method of methods.toSorted(bySelector)) {
    if (classes.some((each) => each.name === method.className)) continue
    const file = `${method.className}.extension.st`
    files[file] ??= `Extension { #name : ${quote(method.className)} }\n`
    files[file] += writeMethod(method, isTrait(method.className))
  }
  return files
}
