import * as z from 'zod/mini'
import {
  describeCoverage,
  placeOf,
  summarizeCritiques,
} from '../../../../shared/features/analysis/describe.ts'
import { describeFailures, withSideOutput } from '../../../../shared/protocol/describe-error.ts'
import { withMismatch } from '../../../../shared/protocol/describe-mismatch.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import {
  findCritiques,
  hierarchyOf,
  runChangeTests,
  type Subject,
  searchSource,
  subjectOf,
  usesOf,
  versionsOf,
} from '../../analysis/index.ts'
import { measureEvaluation } from '../../results/index.ts'
import { described, type ToolContext, text, tool } from '../tool.ts'
import { bareSelector, ClassName, ClassSide, Selector, sideOf } from './inputs.ts'
import { testOutcome } from './outcomes.ts'
import { codeIn } from './running.ts'

const Names = z.optional(z.array(z.string().check(z.trim(), z.minLength(1))).check(z.minLength(1)))

async function changes({ changedDefinitions }: ToolContext): Promise<Subject> {
  if (changedDefinitions) return subjectOf(await changedDefinitions(), { whole: false })
  throw new Problem('invalid', 'Outside a topic there are no turns. Give names.')
}

const navigate = tool({
  name: 'pharo_navigate',
  description:
    'Find your way in the image. search: the lines of methods and class comments that have text. ' +
    'hierarchy: superclasses and subclasses of className, with their variables. ' +
    'readers, writers: the methods that read or assign a variable that className sees. ' +
    'versions: the earlier sources of className>>selector.',
  input: {
    action: z.enum(['search', 'hierarchy', 'readers', 'writers', 'versions']),
    text: z.optional(text('Plain text, matched in any case')),
    packages: described("Names or patterns to search (default: the project's; * is all)", Names),
    className: z.optional(ClassName),
    classSide: ClassSide,
    variable: z.optional(text('An instance, class, pool or global variable')),
    selector: z.optional(Selector),
  },
  readOnly: true,
  async run(input, context) {
    const { action } = input
    function required(key: 'text' | 'className' | 'variable' | 'selector'): string {
      const value = input[key]
      if (value === undefined) throw new Problem('invalid', `The action ${action} needs ${key}.`)
      return value
    }
    const code = await codeIn(context)
    const { image } = code
    function answer(): Promise<string> {
      if (action === 'search') {
        return searchSource(code, required('text'), input.packages, context.signal)
      }
      const owner = sideOf(required('className'), input.classSide)
      if (action === 'hierarchy') return hierarchyOf(image, owner)
      if (action !== 'versions') return usesOf(image, owner, required('variable'), action)
      return versionsOf(image, { ...owner, selector: bareSelector(required('selector')) })
    }
    const measured = async (): Promise<{ text: string }> => ({ text: await answer() })
    const { text, mismatch } = await measureEvaluation(code, measured, context.signal)
    return withMismatch(text, mismatch)
  },
})

const critiques = tool({
  name: 'pharo_critiques',
  description:
    "List what Pharo's code rules find, such as unsent messages, unused variables and halts. " +
    'By default it checks what you last changed. Import first.',
  input: { names: described('Packages, classes or Class>>selector', Names) },
  readOnly: true,
  async run({ names }, context) {
    const code = await codeIn(context)
    const loaded = await code.image.packages()
    const packages = names?.filter((name) => loaded.includes(name))
    const others = names?.filter((name) => !loaded.includes(name))
    const subject = others ? subjectOf(others, { whole: true }) : await changes(context)
    const found = await findCritiques(code, { ...subject, packages }, context.signal)
    const lines = found.critiques.map((each) => `${each.severity}: ${placeOf(each)}: ${each.title}`)
    return withMismatch([summarizeCritiques(found), ...lines].join('\n'), found.mismatch)
  },
})

const testChanges = tool({
  name: 'pharo_test_changes',
  description:
    'Run the tests that reach what you last changed, and list the changed lines that no test ran. ' +
    'Import first.',
  input: {
    names: described('Classes or Class>>selector, in place of your changes', Names),
    thenAll: described(
      "If none fails, go on with all the project's tests",
      z.optional(z.boolean()),
    ),
  },
  async run({ names, thenAll }, context) {
    const subject = names ? subjectOf(names, { whole: true }) : await changes(context)
    const options = { thenAll, signal: context.signal }
    const run = await runChangeTests(await codeIn(context), subject, options)
    const lines = [run.summary, ...describeCoverage(run), ...describeFailures(run.failures)]
    const text = withMismatch(withSideOutput(lines.join('\n'), run), run.mismatch)
    return { text, ...testOutcome(run, run.mismatch), ranTests: true }
  },
})

export const analysisTools = [navigate, critiques, testChanges]
