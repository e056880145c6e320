// Lays files out as Pharo's TonelWriterV3 does.
import {
  type ClassDefinition,
  type Definitions,
  type MethodDefinition,
  splitSource,
  withLf,
} from './definitions.ts'

const FIELD_ORDER = {
  Class: 'superclass type traits classTraits instVars classVars pools classInstVars'.split(' '),
  Trait: 'instVars classInstVars traits classTraits'.split(' '),
}

const quote = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`
const bySelector = (a: MethodDefinition, b: MethodDefinition) =>
  Number(a.selector > b.selector) - Number(a.selector < b.selector)

function writeMethod(method: MethodDefinition, classSide = 'class') {
  const { pattern, body } = splitSource(withLf(method.source))
  const owner = method.classSide ? `${method.className} ${classSide}` : method.className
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
      .map((method) => writeMethod(method, kind === 'Trait' ? 'classSide' : 'class')),
  ].join('')
}

export function writePackage(name: string, { classes, methods }: Definitions) {
  const files: Record<string, string> = { 'package.st': `Package { #name : ${quote(name)} }\n` }
  for (const each of classes) {
    files[`${each.name}.${each.kind.toLowerCase()}.st`] = writeClass(each, methods)
  }
  for (const method of methods.toSorted(bySelector)) {
    if (classes.some((each) => each.name === method.className)) continue
    const file = `${method.className}.extension.st`
    files[file] ??= `Extension { #name : ${quote(method.className)} }\n`
    files[file] += writeMethod(method)
  }
  return files
}
