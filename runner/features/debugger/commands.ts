import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { topicCommand, wholeNumber } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const debuggerCommands: CommandGroup[] = [
  { heading: 'Code:', order: 35, declare: declareDebug },
]

const STEPS = [
  ['into', 'step into the next send'],
  ['over', 'step over the next send'],
  ['through', 'step over, but stop in its blocks'],
  ['restart', 'start a frame again'],
] as const

function declareDebug(program: Command): void {
  const debug = program.command('debug').description('steer a suspended evaluation or test')
  const onDebugger = (name: string, description: string): Command =>
    topicCommand(debug, name, description).argument('<id>', 'as `debug list` gives it')
  const onFrame = (name: string, description: string): Command =>
    onDebugger(name, description).option(
      '--frame <n>',
      "the frame's index in the stack (default: 0, the innermost)",
      wholeNumber,
    )

  topicCommand(debug, 'list', 'list the suspended processes')
    .option('--all', 'add the latest that have ended')
    .action(lazily(async () => (await actions()).list))
  topicCommand(debug, 'test', 'run one test in the debugger')
    .argument('<test>', "as 'Class>>test'")
    .option('--at-start', 'stop before its first line')
    .action(lazily(async () => (await actions()).test))
  onFrame('show', 'show the stack and a frame').action(lazily(async () => (await actions()).show))
  for (const [action, description] of STEPS) {
    onFrame(action, description).action(lazily(async () => (await actions()).stepBy(action)))
  }
  onFrame('eval', 'evaluate in a frame')
    .argument('<code>', "Smalltalk, which can use the frame's variables")
    .action(lazily(async () => (await actions()).evaluate))
  onFrame('return', 'make a frame answer a value')
    .argument('<code>', 'Smalltalk that gives the value')
    .action(lazily(async () => (await actions()).stepWith('return')))
  onFrame('mend', "replace a frame's method")
    .argument('<source>', 'the whole method, from its selector on')
    .action(lazily(async () => (await actions()).stepWith('mend')))
  onDebugger('resume', 'go on to the result').action(lazily(async () => (await actions()).resume))
  onDebugger('drop', 'end the process').action(lazily(async () => (await actions()).stepBy('drop')))
}
