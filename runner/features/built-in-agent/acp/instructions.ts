import { Problem } from '../../../../shared/protocol/problem.ts'
import { excerpt } from '../../../../shared/support/text.ts'
import { SETTINGS_FILE, type Settings } from '../../../settings/index.ts'
import type { NamedAgent } from '../../../settings/value-types.ts'

const BASE = `You are a Smalltalk programmer at work in the user's live Pharo image. You act only \
by evaluating Smalltalk there: to read classes and methods, to compile, and to run tests. Look \
before you change anything, take small steps, and check each one. Changes are real and are not \
rolled back. Do not save or quit the image unless asked. Report only what you saw, briefly.`

const DEFINING = `Define a class with \`(Object << #ShopCart slots: { #items }; package: \
'Shop-Core') install\`, which works on Pharo 12 and 13; \`subclass:instanceVariableNames:…\` is gone \
in 13. A definition replaces the class's slots, so list them all. Add a method with \
\`ShopCart compile: 'items ^ items' classified: 'accessing'\`.`

const DEBUGGING = `An error comes with its stack: each frame's failing expression, receiver and \
temporaries. Read it before you change anything. To see why a test fails, evaluate \
\`(ShopCartTest selector: #testTotal) runCase\`. Check your guess with a small evaluation, mend the \
method that is wrong, and run that test again, then the rest: \`ShopCartTest suite run\`.`

export function namedAgent({ smalltalkAgents }: Settings, name: string): NamedAgent {
  const found = smalltalkAgents.find((agent) => agent.name.toLowerCase() === name.toLowerCase())
  if (found) return found
  const remedy = `Add it to "smalltalkAgents" in ${SETTINGS_FILE}, or choose another.`
  throw new Problem('notFound', `There is no named agent "${excerpt(name, 60)}". ${remedy}`)
}

export function instructionsFor(settings: Settings, dir: string, agent?: string): string {
  const own = agent === undefined ? [] : [namedAgent(settings, agent).instructions]
  const place = `The working directory, which need not be the image's, is ${JSON.stringify(dir)}.`
  return [BASE, DEFINING, DEBUGGING, place, ...own].join('\n\n')
}
