import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

/** Baselines with the packages that Metacello finds in them, which load.pharo.test.ts confirms. */
export const BASELINES = {
  'sections for dialects and versions': {
    methods: [
      `baseline: spec
        <baseline>
        spec for: #common do: [ spec package: 'Core'; package: #Tests with: [ spec requires: 'Core' ] ].
        spec for: #gemstone do: [ spec package: 'GemStone' ].
        spec for: #( #'pharo11.x' #'pharo12.x' ) do: [ spec package: 'Old' ].
        spec for: { #'pharo13.x' } do: [ spec package: 'New' ]; for: #( squeak pharo ) do: [ spec package: 'Morphs' ].
        "spec for: #pharo do: [ spec package: 'Comment' ]"`,
    ],
    on12: ['Core', 'Morphs', 'Old', 'Tests'],
    on13: ['Core', 'Morphs', 'New', 'Tests'],
  },
  'helper methods': {
    methods: [
      `define: spec
        <baseline>
        spec for: #pharo do: [ self core: spec; tests: spec after: 'Core' ].
        spec for: #'gs3.x' do: [ self gemStone: spec ]`,
      "core: spec\n spec package: 'Core'",
      "tests: spec after: name\n spec package: 'Tests' with: [ spec requires: name ]",
      "gemStone: spec\n spec package: 'GemStone'",
      "unused: spec\n spec package: 'Unused'",
    ],
    on12: ['Core', 'Tests'],
  },
  'a removal that is written before what it removes': {
    methods: [
      `baseline: spec
        <baseline>
        spec for: #'pharo13.x' do: [ spec removePackage: 'Patch' ].
        spec for: #common do: [ spec package: 'Core'; package: 'Patch' ]`,
    ],
    on12: ['Core', 'Patch'],
    on13: ['Core'],
  },
  'other projects': {
    methods: [
      `baseline: spec
        <baseline>
        spec for: #common do: [
          spec
            project: 'Money' with: [ spec className: 'ConfigurationOfMoney'; repository: 'tonel:///none' ];
            baseline: 'Tax' with: [ spec repository: self where ];
            package: 'Core';
            group: 'default' with: #( 'Core' ) ]`,
      "where\n ^ 'tonel:///none'",
    ],
    on12: ['Core'],
  },
} as Record<string, { methods: string[]; on12: string[]; on13?: string[] }>

export function methodsOf(sources: string[]) {
  const selectorOf = (source: string) =>
    /^(\w+: \w+ ?)+|^\w+/.exec(source)[0].replace(/ \w+ ?/g, '')
  return new Map(sources.map((source) => [selectorOf(source), source]))
}

export async function writePackage(src: string, name: string, className = '', methods = '') {
  await mkdir(join(src, name), { recursive: true })
  await writeFile(join(src, '.properties'), '{ #format : #tonel }')
  await writeFile(join(src, name, 'package.st'), `Package { #name : '${name}' }\n`)
  if (!className) return
  const superclass = name.startsWith('BaselineOf') ? 'BaselineOf' : 'Object'
  const header = `Class {\n\t#name : '${className}',\n\t#superclass : '${superclass}',\n\t#category : '${name}',\n\t#package : '${name}'\n}\n`
  await writeFile(join(src, name, `${className}.class.st`), header + methods)
}

export const method = (className: string, pattern: string, body: string) =>
  `\n{ #category : 'all' }\n${className} >> ${pattern} [\n\t${body}\n]\n`

export function writeBaseline(src: string, project: string, body: string) {
  const name = `BaselineOf${project}`
  return writePackage(src, name, name, method(name, 'baseline: spec', `<baseline>\n\t${body}`))
}
