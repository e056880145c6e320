import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setGoal } from '../../../shared/features/goals/client.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, textsOf } from '../../support/topics.ts'

/** A class in Tonel. A key of `methods` is a selector, or `class selector` for the class side. */
export function tonel(home: string, name: string, superclass: string, methods = {}, fields = '') {
  const header = `Class {\n\t#name : '${name}',\n\t#superclass : '${superclass}',${fields}\n\t#category : '${home}',\n\t#package : '${home}'\n}\n`
  const texts = Object.entries(methods).map(([key, body]) => {
    const pattern = key.startsWith('class ') ? ` class >> ${key.slice(6)}` : ` >> ${key}`
    return `\n{ #category : 'all' }\n${name}${pattern} [\n\t${body}\n]\n`
  })
  return { [`${name}.class.st`]: header + texts.join('') }
}

/** Makes the stand-in judge a shop's tests as Pharo would. */
export function judgeTotals(standIn) {
  standIn.testOutcome = (name) => {
    if (standIn.source(name).includes('repeat')) return { kind: 'hangs' }
    const total = standIn.source(name.replace(/Test>>.*/, '>>total'))
    return total?.includes('^ 1') ? { kind: 'failure', message: 'Got 1 instead of 2.' } : undefined
  }
}

/** A topic with the files of the package numbered `shop`, whose one test passes if `total` is 2. */
export async function shopTopic(client, title, { shop, total, tests = {}, settings = {} }) {
  const [home, cart] = [`Shop${shop}`, `Cart${shop}`]
  const { topic, dir } = await newTopic(client, title, { settings })
  const folder = join(dir, 'src', home)
  function write(files: Record<string, string>) {
    mkdirSync(folder, { recursive: true })
    for (const name in files) writeFileSync(join(folder, name), files[name])
  }
  const setTotal = (value: number) => write(tonel(home, cart, 'Object', { total: `^ ${value}` }))
  const testTotal = `self assert: ${cart} new total equals: 2`
  write({ 'package.st': `Package { #name : '${home}' }\n` })
  write(tonel(home, `${cart}Test`, 'TestCase', { testTotal, ...tests }))
  setTotal(total)
  const claim = { write: `result-${topic.id}.md`, text: 'Done' }
  const notices = () => textsOf(topic, 'system').join('\n')
  return {
    ...{ topic, dir, home, cart, folder, write, setTotal, notices },
    importFiles: () => topic.control('sync', { direction: 'import' }),
    pursue: (check = {}) => setGoal(topic, script([claim]), { packages: [home], ...check }),
    told: (text: string) => topic.until(() => notices().includes(text)),
  }
}
