// The interop server's routes, after SisServer 3.4.0.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { traitsOf } from './class-builder.ts'
import { keyOf, type MethodDefinition, ownerOf } from './definitions.ts'
import { evaluate } from './evaluation.ts'
import type { Pharo } from './index.ts'
import { loadPackage } from './monticello.ts'
import { worldPng } from './png.ts'
import { runTests } from './sunit.ts'
import { writeClass } from './tonel-writer.ts'

type Route = (at: (key: string, fallback?: string) => string, body) => unknown

const describe = (method: MethodDefinition) => ({
  class: ownerOf(method),
  method: method.selector,
  package: method.package,
})

function refersTo({ source }: MethodDefinition, symbol: string) {
  const words = source.slice(source.indexOf('\r') + 1).match(/\w+:?|[-+*/\\~<>=@,%&?!]+/g) ?? []
  return symbol.split(/(?<=:)/).every((part) => words.includes(part))
}

export function routesOf(pharo: Pharo): Record<string, Route> {
  const { memory } = pharo
  const namesLike = (prefix: string, kind?: string) =>
    [...memory.data.classes.values()]
      .filter((each) => each.kind === (kind ?? each.kind))
      .map(({ name }) => name)
      .filter((name) => name.toLowerCase().startsWith(prefix.toLowerCase()))
  const classNames = (name: string) => {
    const { classes, methods } = memory.definitionsOf(name)
    const own = classes.map((each) => each.name)
    const others = methods.map((each) => each.className).filter((each) => !own.includes(each))
    return { own, extended: [...new Set(others)].sort() }
  }
  const printedOwner = ({ className, classSide }: MethodDefinition) =>
    classSide && memory.classNamed(className).kind === 'Trait'
      ? `${className} classTrait`
      : ownerOf({ className, classSide })
  /** A trait's method is also a method of each class that uses the trait. */
  const withUsers = (method: MethodDefinition) => [
    ...[...memory.data.classes.values()]
      .filter((each) => traitsOf(each).includes(method.className))
      .map(({ name }) => ({ ...method, className: name }))
      .filter((copy) => !memory.data.methods.has(keyOf(copy))),
    method,
  ]

  return {
    'POST /eval': (_, { code }) => evaluate(pharo, code),
    'POST /apply-settings': (_, { settings }) => {
      for (const [key, value] of Object.entries(settings)) {
        pharo.settings[key.replace(/_(.)/g, (_, letter) => letter.toUpperCase())] = value
      }
      return 'Settings applied successfully'
    },
    'GET /get-settings': () => ({ stackSize: 100, screenshotDir: pharo.dir, ...pharo.settings }),
    'GET /list-packages': () => pharo.packages,
    'GET /list-classes': (at) =>
      Object.values(classNames(at('package_name')))
        .flat()
        .sort(),
    'GET /list-extended-classes': (at) => classNames(at('package_name')).extended,
    'GET /list-methods': (at) =>
      memory
        .definitionsOf(at('package_name'))
        .methods.map((method) => `${printedOwner(method)}>>#${method.selector}`)
        .sort(),
    'GET /get-class-source': (at) =>
      writeClass(memory.classNamed(at('class_name')), [...memory.data.methods.values()]),
    'GET /get-class-comment': (at) => memory.classNamed(at('class_name')).comment,
    'GET /get-method-source': (at) => {
      const [className, side] = at('class_name').split(' ')
      const classSide = side !== undefined || at('is_class_method', 'false') === 'true'
      const method = [className, ...traitsOf(memory.classNamed(className))]
        .map((name) => ownerOf({ className: name, classSide }))
        .map((owner) => memory.data.methods.get(`${owner}>>${at('method_name')}`))
        .find(Boolean)
      if (method) return method.source
      throw new Error(`KeyNotFound: key #${at('method_name')} not found in MethodDictionary`)
    },
    'GET /search-classes-like': (at) => namesLike(at('class_name_query')),
    'GET /search-traits-like': (at) => namesLike(at('trait_name_query'), 'Trait'),
    'GET /search-methods-like': (at) => {
      const found = memory.methodsWhere((m) => m.selector.startsWith(at('method_name_query')))
      return [...new Set(found.map(({ selector }) => selector))]
    },
    'GET /search-implementors': (at) =>
      memory
        .methodsWhere(({ selector }) => selector === at('method_name'))
        .flatMap(withUsers)
        .map(describe),
    'GET /search-references': (at) =>
      memory.methodsWhere((method) => refersTo(method, at('program_symbol'))).map(describe),
    'GET /search-references-to-class': (at) => {
      const { name } = memory.classNamed(at('class_name'))
      return memory.methodsWhere((method) => refersTo(method, name)).map(describe)
    },
    'GET /export-package': async (at) => {
      const [name, parent] = [at('package_name'), resolve(pharo.dir, at('path'))]
      await pharo.beforeExport?.(name)
      if (!memory.findPackage(name)) {
        throw new Error('Error: cannot determine package name from empty snapshot')
      }
      const [files, folder] = [pharo.files(name), join(parent, memory.findPackage(name))]
      rmSync(folder, { recursive: true, force: true })
      mkdirSync(folder, { recursive: true })
      for (const file in files) writeFileSync(join(folder, file), files[file])
      return `${name} exported to: ${parent}`
    },
    'GET /import-package': async (at) => {
      const [name, parent] = [at('package_name'), resolve(pharo.dir, at('path'))]
      const isOurs = /^PharoRelay-(Core|Browser)$/.test(name)
      if (isOurs && pharo.packageFails) throw new Error('Error: The package does not compile')
      const files = readdirSync(join(parent, name))
        .filter((file) => file.endsWith('.st'))
        .map((file) => [file, readFileSync(join(parent, name, file), 'utf8')])
      for (const _ of loadPackage(memory, name, Object.fromEntries(files), 'client')) {
        if (!isOurs) await pharo.duringImport?.(name)
      }
      return `${name} imported from: ${parent}`
    },
    'GET /run-package-test': (at) => runTests(pharo, { package: at('package_name') }).report,
    'GET /run-class-test': (at) => runTests(pharo, { className: at('class_name') }).report,
    'GET /install-project': (at) => {
      at('repository_url')
      memory.addPackage(`BaselineOf${at('project_name')}`, 'client')
      return `Installed: BaselineOf${at('project_name')}`
    },
    'GET /read-screen': (at) => {
      const screenshot = join(pharo.dir, `pharo-ui-${pharo.calls.length}.png`)
      const captures = at('capture_screenshot', 'true') === 'true'
      if (captures) writeFileSync(screenshot, worldPng(pharo.screen.width, pharo.screen.height))
      return {
        ...(captures && { screenshot }),
        target_type: at('target_type', 'world'),
        structure: { totalMorphs: 0, displayedMorphCount: 0, morphs: [] },
        summary: 'World with 0 top-level morphs',
      }
    },
  }
}
