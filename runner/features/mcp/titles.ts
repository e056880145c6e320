import { excerpt } from '../../../shared/support/text.ts'

const SUBJECT_CHARS = 80
const OUTCOME_CHARS = 120

/** What a call is going to do, what it did, and the tools that do so. `…` is the call's subject. */
const WORDINGS: readonly (readonly [todo: string, done: string, ...tools: string[]])[] = [
  ['List packages', 'Listed packages', 'get_packages', 'list_packages'],
  ['List the classes of …', 'Listed the classes of …', 'get_package_class', 'list_classes'],
  ['List the classes that … extends', 'Listed the classes that … extends', 'list_extended_classes'],
  ['List the methods of …', 'Listed the methods of …', 'list_methods'],
  ['Read …', 'Read …', 'pharo_read_class', 'pharo_read_method'],
  ['Read …', 'Read …', 'get_class_source', 'get_method_source'],
  ['Read the comment of …', 'Read the comment of …', 'get_class_comment'],
  ['Find implementors of …', 'Looked for implementors of …', 'pharo_implementors'],
  ['Find implementors of …', 'Looked for implementors of …', 'search_implementors'],
  ['Find senders of …', 'Looked for senders of …', 'pharo_senders', 'search_references'],
  ['Find references to …', 'Looked for references to …', 'search_references_to_class'],
  ['Find classes like …', 'Looked for classes like …', 'search_classes_like'],
  ['Find traits like …', 'Looked for traits like …', 'search_traits_like'],
  ['Find methods like …', 'Looked for methods like …', 'search_methods_like'],
  ['Look at the Pharo screen', 'Looked at the Pharo screen', 'pharo_screenshot', 'read_screen'],
  ['Evaluate …', 'Evaluated …', 'pharo_eval', 'eval'],
  ['Run …', 'Ran …', 'pharo_execute_class_test', 'pharo_execute_all_class_test', 'run_class_test'],
  ['Run …', 'Ran …', 'pharo_execute_package_test', 'run_package_test'],
  ['Create …', 'Created …', 'pharo_create_class'],
  ['Create the package …', 'Created the package …', 'pharo_create_package'],
  ['Compile a method in …', 'Compiled a method in …', 'pharo_compile_method'],
  ['Save the image', 'Saved the image', 'pharo_save_image'],
  ['Install …', 'Installed …', 'install_project'],
  ['Compare … with its files', 'Compared … with its files', 'pharo_sync_status'],
  ['Import …', 'Imported …', 'pharo_import_package', 'import_package'],
  ['Export …', 'Exported …', 'pharo_export_package', 'export_package'],
  ['Validate …', 'Validated …', 'pharo_validate_tonel', 'validate_tonel_smalltalk_from_file'],
  ['Validate Tonel', 'Validated Tonel', 'validate_tonel_smalltalk'],
  ['Validate a method', 'Validated a method', 'validate_smalltalk_method_body'],
  ['Lint …', 'Linted …', 'lint_tonel_smalltalk_from_file'],
  ['Lint Tonel', 'Linted Tonel', 'lint_tonel_smalltalk'],
  ['Check the run …', 'Checked the run …', 'pharo_check_run'],
  ['Propose the run …', 'Proposed the run …', 'pharo_start_run'],
  ['Follow the run', 'Followed the run', 'pharo_follow_run'],
  ['Debugger: …', 'Debugger: …', 'pharo_debug'],
  ['Look at the debugger', 'Looked at the debugger', 'pharo_debug_show'],
  ['Refactoring: …', 'Refactoring: …', 'pharo_refactor'],
  ['Navigate: …', 'Navigate: …', 'pharo_navigate'],
  ['Get critiques …', 'Got critiques …', 'pharo_critiques'],
  ['Test the changes …', 'Tested the changes …', 'pharo_test_changes'],
]

/** The parameters that may name a call's subject where no class does, the most telling first. */
const SUBJECTS = [
  ...['code', 'text', 'selector', 'method_name', 'method_name_or_symbol'],
  ...['class_name_query', 'trait_name_query', 'method_name_query'],
  ...['packageName', 'package_name', 'project_name', 'path', 'file_path'],
]

/** A call in plain words. Only one with a `result` is said to have happened. */
export function titleOf(
  tool: string,
  input: Record<string, unknown>,
  result?: { readonly outcome?: string | undefined; readonly failed?: boolean | undefined },
): string {
  const [todo, done] = WORDINGS.find(([, , ...tools]) => tools.includes(tool)) ?? [`${tool} …`]
  const wording = result && !result.failed ? (done ?? todo) : todo
  const subject = oneLine(subjectOf(input), SUBJECT_CHARS)
  const title = wording.replace('…', () => subject).trimEnd()
  return result?.outcome ? `${title}: ${oneLine(result.outcome, OUTCOME_CHARS)}` : title
}

/** The input is the model's, and has not been checked yet. */
function subjectOf(input: Record<string, unknown>): string {
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => input[key]).find((value): value is string => typeof value === 'string')
  const className = first('className', 'class_name')
  const side = input.classSide || input.is_class_method ? ' class' : ''
  const selector = first('selector', 'method_name', 'testMethodName')
  const named = className
    ? `${className}${side}${selector ? `>>${selector}` : ''}`
    : first(...SUBJECTS)
  const action = first('action')?.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  const names = [named, input.otherPackages, input.names].flat()
  return `${action ?? ''} ${names.filter((name) => typeof name === 'string').join(', ')}`
}

function oneLine(text: string, length: number): string {
  return excerpt(text.trim().replace(/\s+/g, ' '), length)
}
