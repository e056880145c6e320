// Acts as PharoRelayRefactoring does when it renames a unary method that only its class sends.
import { createHash } from 'node:crypto'
import { NotModelled } from './definitions.ts'
import type { Pharo } from './index.ts'

export const REFACTORING_OPS = {
  refactor({ memory }: Pharo, { action, className, selector, newName, apply }, by) {
    if (action !== 'renameMethod') throw new NotModelled(`the refactoring ${action}`)
    if (!/^\w+$/.test(newName)) return { refusal: `${newName} is not a valid selector.` }
    const word = new RegExp(`\\b${selector}\\b`, 'g')
    const methods = memory.methodsWhere(
      (each) => each.className === className && each.source.match(word) !== null,
    )
    const home = memory.classNamed(className).package
    const edit = (name, before, after) => ({
      name: `${className}>>${name}`,
      package: home,
      before,
      after,
    })
    const edits = methods.flatMap(({ selector: own, source }) => {
      const after = source.replace(word, newName)
      return own === selector
        ? [edit(newName, '', after), edit(own, source, '')]
        : edit(own, source, after)
    })
    const fingerprint = createHash('sha1').update(JSON.stringify(edits)).digest('hex')
    if (apply === fingerprint) {
      for (const { source, protocol } of methods) {
        memory.compile(className, source.replace(word, newName), { protocol }, by)
      }
      memory.removeMethod(`${className}>>${selector}`, by)
    }
    return { edits, warnings: [], fingerprint }
  },
}
