import * as z from 'zod/mini'
import { described, text, tool } from '../tool.ts'
import { ClassName, ClassSide, PackageName, sideOf } from './inputs.ts'
import { undeclaredLines } from './sync.ts'

const IMAGE_ONLY = 'This changes the image only: export the package to update its files.'

const Names = z.optional(z.array(z.string()))

export const writingTools = [
  tool({
    name: 'pharo_create_package',
    description: `Create an empty package. ${IMAGE_ONLY}`,
    input: { packageName: PackageName },
    async run({ packageName }, { image }) {
      const created = await (await image()).createPackage(packageName)
      return created ? `Created ${packageName}.` : `${packageName} was already there.`
    },
  }),
  tool({
    name: 'pharo_create_class',
    description: `Create a class. ${IMAGE_ONLY}`,
    input: {
      className: ClassName,
      superclassName: text('The superclass, such as Object'),
      packageName: PackageName,
      tag: described('A tag within the package', z.optional(z.string())),
      slots: described('Instance variables', Names),
      classSlots: described('Class-side instance variables', Names),
    },
    async run(definition, { image }) {
      await (await image()).createClass(definition)
      return `Created ${definition.className} in ${definition.packageName}.`
    },
  }),
  tool({
    name: 'pharo_compile_method',
    description: `Add or replace a method. ${IMAGE_ONLY}`,
    input: {
      className: ClassName,
      classSide: ClassSide,
      methodSource: text('The whole method, from its selector on, without Tonel brackets'),
      protocol: described('Such as accessing', z.optional(z.string())),
    },
    async run({ className, classSide, methodSource: source, protocol }, { image }) {
      const side = sideOf(className, classSide)
      const pharo = await image()
      const selector = await pharo.compileMethod({ ...side, source, protocol })
      const undeclared = await pharo.loader.undeclared([{ ...side, selector }])
      const compiled = `Compiled ${side.className}${side.classSide ? ' class' : ''}>>#${selector}.`
      return [compiled, ...undeclaredLines(undeclared)].join('\n')
    },
  }),
  tool({
    name: 'pharo_save_image',
    description: 'Save the Pharo image over its file. Do so only when the human asks for it.',
    input: {},
    async run(_, { image }) {
      await (await image()).save()
      return 'Saved the image.'
    },
  }),
]

export const interopWritingTools = [
  tool({
    name: 'install_project',
    description: 'Load a project into the image with Metacello.',
    input: {
      project_name: text("The baseline's name, without BaselineOf"),
      repository_url: text('Such as github://owner/name:main/src'),
      load_groups: described('Groups to load, separated by commas', z.optional(z.string())),
    },
    run: async ({ project_name, repository_url, load_groups }, { image }) =>
      (await image()).installProject(project_name, repository_url, load_groups),
  }),
]
