import type { CodeRef } from '../../../../shared/protocol/image.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import type { FoundMethod, Image } from '../../../image/types.ts'
import { type Tool, type ToolContext, text, tool } from '../tool.ts'
import { bareSelector, ClassName, ClassSide, PackageName, Selector, sideOf } from './inputs.ts'

const Prefix = text('The start of the name')

/** A tool that asks the image about one name. */
function lookUp(
  name: string,
  description: string,
  [key, schema]: [string, typeof ClassName],
  answer: (image: Image, value: string) => Promise<string | string[]>,
): Tool {
  return tool({
    name,
    description,
    input: { [key]: schema },
    readOnly: true,
    run: async (input, { image }) => listed(await answer(await image(), String(input[key]))),
  })
}

function listed(answer: string | string[]): string {
  return typeof answer === 'string' ? answer : answer.join('\n') || 'None.'
}

function nameOf({ className, classSide, selector }: Required<CodeRef>): string {
  return `${className}${classSide ? ' class' : ''}>>#${selector}`
}

function withPackages(methods: FoundMethod[]): string[] {
  return methods.map((method) => `${nameOf(method)} (${method.package})`)
}

function noSuchClass(name: string): never {
  throw new Problem('notFound', `The image has no class ${name}. Check the name, or import it.`)
}

async function classSource(image: Image, name: string): Promise<string> {
  return (await image.classSource(sideOf(name).className)) ?? noSuchClass(name)
}

async function methodSource(
  { image }: ToolContext,
  side: Omit<CodeRef, 'selector'>,
  selector: string,
): Promise<string> {
  const method = { ...side, selector: bareSelector(selector) }
  const source = await (await image()).methodSource(method)
  if (source !== undefined) return source
  const remedy = 'It may be inherited, or on the other side: look for its implementors.'
  throw new Problem('notFound', `The image has no method ${nameOf(method)}. ${remedy}`)
}

async function implementors(image: Image, selector: string): Promise<string[]> {
  return withPackages(await image.implementors(bareSelector(selector)))
}

async function senders(image: Image, selector: string): Promise<string[]> {
  return withPackages(await image.senders(bareSelector(selector)))
}

const listPackages = tool({
  name: 'get_packages',
  description: 'List the packages in the Pharo image.',
  input: {},
  readOnly: true,
  run: async (_, { image }) => listed(await (await image()).packages()),
})

const CLASSES = 'List the classes that a package defines or extends.'
const CLASS_SOURCE = "Read a class's definition, comment and methods from the image, as Tonel."
const METHOD_SOURCE = 'Read the source of one method from the image.'
const IMPLEMENTORS = 'List the methods with this selector.'
const SENDERS = 'List the methods that send this selector or use it as a symbol.'

export const readingTools = [
  listPackages,
  lookUp('get_package_class', CLASSES, ['packageName', PackageName], (image, name) =>
    image.classesOf(name),
  ),
  lookUp('pharo_read_class', CLASS_SOURCE, ['className', ClassName], classSource),
  tool({
    name: 'pharo_read_method',
    description: METHOD_SOURCE,
    input: { className: ClassName, selector: Selector, classSide: ClassSide },
    readOnly: true,
    run: ({ className, selector, classSide }, context) =>
      methodSource(context, sideOf(className, classSide), selector),
  }),
  lookUp('pharo_implementors', IMPLEMENTORS, ['selector', Selector], implementors),
  lookUp('pharo_senders', SENDERS, ['selector', Selector], senders),
]

export const interopReadingTools = [
  { ...listPackages, name: 'list_packages' },
  lookUp('list_classes', CLASSES, ['package_name', PackageName], (image, name) =>
    image.classesOf(name),
  ),
  lookUp(
    'list_extended_classes',
    "List other packages' classes to which a package adds methods.",
    ['package_name', PackageName],
    (image, name) => image.extendedClassesOf(name),
  ),
  lookUp(
    'list_methods',
    "List a package's methods.",
    ['package_name', PackageName],
    async (image, name) => (await image.methodsOf(name)).map(nameOf),
  ),
  lookUp('get_class_source', CLASS_SOURCE, ['class_name', ClassName], classSource),
  lookUp(
    'get_class_comment',
    "Read a class's comment.",
    ['class_name', ClassName],
    async (image, name) => ((await image.classComment(name)) ?? noSuchClass(name)) || 'None.',
  ),
  tool({
    name: 'get_method_source',
    description: METHOD_SOURCE,
    input: { class_name: ClassName, method_name: Selector, is_class_method: ClassSide },
    readOnly: true,
    run: ({ class_name, method_name, is_class_method }, context) =>
      methodSource(context, sideOf(class_name, is_class_method), method_name),
  }),
  ...(
    [
      ['classes', 'class_name_query'],
      ['traits', 'trait_name_query'],
      ['methods', 'method_name_query'],
    ] as const
  ).map(([kind, key]) =>
    lookUp(`search_${kind}_like`, `Find names of ${kind}.`, [key, Prefix], (image, prefix) =>
      image.namesLike(kind, prefix),
    ),
  ),
  lookUp('search_implementors', IMPLEMENTORS, ['method_name', Selector], implementors),
  lookUp('search_references', SENDERS, ['method_name_or_symbol', Selector], senders),
  lookUp(
    'search_references_to_class',
    'List the methods that name a class.',
    ['class_name', ClassName],
    async (image, name) => withPackages(await image.referencesTo(name)),
  ),
]
