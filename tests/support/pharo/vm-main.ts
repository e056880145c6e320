// The stand-in as a program. It reads its arguments as pharo-vm's src/parameters/parameters.c does.
import { realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { readImageFile, writeImageFile } from './image-file.ts'
import { Pharo } from './index.ts'
import { runSetupScript } from './setup-scripts.ts'

const FLAGS = `headless worker interactive vm-display-null help h version
  avoidSearchingSegmentsWithPinnedObjects`.split(/\s+/)
const WITH_VALUE = `logLevel maxFramesToLog maxOldSpaceSize codeSize edenSize minPermSpaceSize
  workingDirectory`.split(/\s+/)
const QUITS = /\bSmalltalk (quitPrimitive|exit: ?(\d+)|snapshot: false andQuit: true)/

function fail(message: string): never {
  console.error(message)
  process.exit(1)
}

function parse([...args]: string[]) {
  const options = new Set<string>()
  while (args[0]?.startsWith('-')) {
    const option = args.shift()
    const [name, value] = option.replace(/^--?/, '').split('=')
    if (WITH_VALUE.includes(name)) {
      if (!(value ?? args.shift())) fail(`VM parameter ${option} requires a value`)
    } else if (!FLAGS.includes(name)) fail(`Invalid or unknown VM parameter ${option}`)
    options.add(name)
  }
  const [file = 'Pharo.image', ...forImage] = args
  return { options, file, forImage }
}

/** The value of a number, a string, a boolean, or `Foo new bar` where `bar` answers one. */
function literalOf(pharo: Pharo, code = '') {
  const [, className, selector] = /^\(?(\w+) new (\w+)\)?$/.exec(code.trim()) ?? []
  if (!className) return /^(-?\d+|'[^']*'|true|false)$/.exec(code.trim())?.[0]
  return literalOf(pharo, /\^(.*?)\.?\s*$/.exec(pharo.source(`${className}>>${selector}`))?.[1])
}

/** No test can script another process, so this one works out the simplest code for itself. */
function interpret(pharo: Pharo) {
  pharo.onEvaluate = (source) => {
    const quits = QUITS.exec(source)
    if (quits) process.exit(Number(quits[2] ?? 0))
    const text = / new /.test(source) ? literalOf(pharo, source) : undefined
    return text === undefined ? undefined : { text }
  }
  pharo.testOutcome = (test) => {
    const source = pharo.source(test)
    if (QUITS.test(source)) process.exit(0)
    for (const [, ...sides] of source.matchAll(/assert: (.+?) equals: ([^.\n]+)/g)) {
      const [actual, expected] = sides.map((each) => literalOf(pharo, each))
      if (actual === undefined) return { kind: 'error', message: `Cannot evaluate ${sides[0]}` }
      if (actual === expected) continue
      return { kind: 'failure', message: `TestFailure: Got ${actual} instead of ${expected}.` }
    }
  }
}

async function main() {
  const { options, file, forImage } = parse(process.argv.slice(2))
  if (options.has('version')) return console.log('Pharo v10.3.0 - stand-in\nBuilt from: tests')
  const path = realpathSync(file)
  const pharo = new Pharo(dirname(path))
  readImageFile(pharo, path)
  pharo.memory.isHeadless = options.has('headless') && !forImage.includes('--interactive')
  const [command, ...rest] = forImage.filter((each) => each !== '--interactive')
  if (command !== 'eval') fail(`Invalid arguments: "${forImage.join(' ')}"`)
  if (!rest.includes('--no-quit')) {
    console.log(runSetupScript(pharo, rest.at(-1)))
    return rest.includes('--save') && writeImageFile(pharo, path)
  }
  const port = process.env.PHARO_RELAY_PORT ?? process.env.PHARO_SIS_PORT
  if (!port) fail('The stand-in must be given a port.')
  interpret(pharo)
  pharo.save()
  pharo.hasFiles = true
  pharo.url = `http://127.0.0.1:${port}`
  await pharo.restart()
  pharo.listensEverywhere = !process.env.PHARO_RELAY_PORT
}

main().catch((error) => fail(error.message))
