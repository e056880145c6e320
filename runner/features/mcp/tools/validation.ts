import { readdir, stat } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { parseTonel, type TonelFile } from '../../../../shared/smalltalk/tonel/index.ts'
import { packagesIn } from '../../../image/library/source-folder.ts'
import { readTextFile } from '../../../system/files/text-file.ts'
import { confine } from '../paths.ts'
import { fileTreeErrors, fileTreeFileAt, readAsTonel } from '../smalltalk/filetree.ts'
import { lint } from '../smalltalk/lint.ts'
import { bodyErrors, tonelErrors, type ValidateOptions } from '../smalltalk/validate.ts'
import { described, type ToolContext, type ToolOutput, text, tool } from '../tool.ts'

const MAX_FILE_MIB = 16
const UNNAMED = 'The text'

const FilePath = text('The path of a Tonel or FileTree file')
const FileContent = described('The whole text of a Tonel file', z.string())
const Options = z.optional(
  z.object({
    'without-method-body': described("True skips the methods' code", z.optional(z.boolean())),
  }),
)

async function readSource(context: ToolContext, path: string): Promise<string> {
  const real = await confine(context, path)
  const found = await stat(real).catch(() => undefined)
  if (!found?.isFile()) throw new Problem('notFound', `There is no file ${real}. Check the path.`)
  if (found.size > MAX_FILE_MIB * 2 ** 20) {
    throw new Problem('tooLarge', `${real} is over ${MAX_FILE_MIB} MiB. Check the path.`)
  }
  return (await readTextFile(real)) ?? ''
}

function verdict(errors: string[]): ToolOutput {
  const valid = errors.length === 0
  return {
    text: JSON.stringify({ valid, errors }),
    outcome: valid ? 'valid' : 'not valid',
    foundFault: !valid,
  }
}

function validate(
  source: string,
  name: string,
  options: z.infer<typeof Options>,
  home?: ValidateOptions['home'],
): ToolOutput {
  return verdict(tonelErrors(source, name, { bodies: !options?.['without-method-body'], home }))
}

async function validateFile(
  context: ToolContext,
  path: string,
  options?: z.infer<typeof Options>,
): Promise<ToolOutput> {
  const source = await readSource(context, path)
  const real = await confine(context, path)
  const inTree = fileTreeFileAt(real)
  if (!inTree) return validate(source, path, options, await packageAround(real))
  return verdict(await fileTreeErrors(inTree, source, !options?.['without-method-body']))
}

async function packageAround(path: string): Promise<ValidateOptions['home']> {
  const folder = dirname(path)
  const files = await readdir(folder)
  if (!files.includes('package.st')) return undefined
  return {
    name: basename(folder),
    classes: files.flatMap((file) => /^(.+)\.(?:class|trait)\.st$/.exec(file)?.[1] ?? []),
    otherPackages: packagesIn(dirname(folder)),
  }
}

async function adviseOnFile(context: ToolContext, path: string): Promise<string> {
  const source = await readSource(context, path)
  const inTree = fileTreeFileAt(await confine(context, path))
  return advise(inTree ? (await readAsTonel(inTree)).file : parseTonel(source, path))
}

function advise(file: TonelFile): string {
  const issues = lint(file).map(({ severity, message, definition }) => ({
    severity,
    message,
    class_name: definition.className,
    selector: definition.selector ?? null,
    is_class_method: definition.classSide,
  }))
  return JSON.stringify({ issues })
}

const VALIDATE = 'Check the structure and the Smalltalk syntax of Tonel, without loading it.'
const LINT = 'Get advice on the style of Tonel code.'

export const validationTools = [
  tool({
    name: 'pharo_validate_tonel',
    description: VALIDATE,
    input: { path: FilePath },
    readOnly: true,
    run: ({ path }, context) => validateFile(context, path),
  }),
]

export const validatorTools = [
  tool({
    name: 'validate_tonel_smalltalk_from_file',
    description: VALIDATE,
    input: { file_path: FilePath, options: Options },
    readOnly: true,
    run: ({ file_path, options }, context) => validateFile(context, file_path, options),
  }),
  tool({
    name: 'validate_tonel_smalltalk',
    description: VALIDATE,
    input: { file_content: FileContent, options: Options },
    readOnly: true,
    run: async ({ file_content, options }) => validate(file_content, UNNAMED, options),
  }),
  tool({
    name: 'validate_smalltalk_method_body',
    description: "Check the syntax of a method's body.",
    input: { method_body_content: described('The code after the selector line', z.string()) },
    readOnly: true,
    run: async ({ method_body_content }) => verdict(bodyErrors(method_body_content)),
  }),
  tool({
    name: 'lint_tonel_smalltalk_from_file',
    description: LINT,
    input: { file_path: FilePath },
    readOnly: true,
    run: ({ file_path }, context) => adviseOnFile(context, file_path),
  }),
  tool({
    name: 'lint_tonel_smalltalk',
    description: LINT,
    input: { file_content: FileContent },
    readOnly: true,
    run: async ({ file_content }) => advise(parseTonel(file_content, UNNAMED)),
  }),
]
