import { readdir, readFile } from 'node:fs/promises'
import { expect, test } from 'vitest'
import { descendantsOf, pathOf } from '../../../runner/cli/position.ts'
import { buildProgram } from '../../../runner/program/program.ts'

const manual = await readFile('docs/cli.md', 'utf8')
const program = buildProgram(false)
const flagsIn = (text: string) => text.match(/--[a-z][a-z-]*/g) ?? []
const longs = ({ options }) => options.map(({ long }) => long)

/** The code in the first column of the tables with this heading. */
function entriesUnder(heading: string) {
  const tables = manual.split('\n\n').filter((block) => block.startsWith(`| ${heading} `))
  const cells = tables.flatMap((table) => table.split('\n').map((row) => row.split(/(?<!\\)\|/)[1]))
  return cells.flatMap((cell = '') => [...cell.matchAll(/`([^`]+)`/g)].map((match) => match[1]))
}

test('the reference has every command with every flag, and no others', () => {
  const spelledOut = (entry: string) =>
    entry.replace(/PLACE|WHOSE/, (name) => entriesUnder(name).join(' '))
  const documented = {}
  for (const entry of entriesUnder('Command')) {
    const path = `pharo-relay ${/^[a-z]+( [a-z]+(?= |$))*/.exec(entry)?.[0]}`
    const flags = [...(documented[path] ?? []), ...flagsIn(spelledOut(entry))]
    documented[path] = [...new Set(flags)].sort()
  }
  const runnable = descendantsOf(program).filter((command) =>
    Reflect.get(command, '_actionHandler'),
  )
  expect(documented).toEqual(
    Object.fromEntries(runnable.map((command) => [pathOf(command), longs(command).sort()])),
  )
  expect(flagsIn(entriesUnder('Everywhere').join(' '))).toEqual([...longs(program), '--help'])
})

test('each command has one line in a listing 80 columns wide', () => {
  for (const command of [program, ...descendantsOf(program)]) {
    const help = command.createHelp()
    const room = 80 - 4 - help.padWidth(command, help)
    const lines = help.visibleCommands(command).map((child) => help.subcommandDescription(child))
    expect.soft(lines.filter((line) => line.length > room)).toEqual([])
  }
})

test('each message that Troubleshooting quotes is in the source', async () => {
  const page = await readFile('docs/troubleshooting.md', 'utf8')
  const quoted = [...page.matchAll(/^\| "(.+?)" +\|/gm)].map((match) => match[1])
  let source = ''
  for (const top of ['runner', 'shared', 'worker']) {
    const names = (await readdir(top, { recursive: true })).filter((name) => name.endsWith('.ts'))
    source += await Promise.all(names.map((name) => readFile(`${top}/${name}`, 'utf8')))
  }
  expect(quoted).not.toEqual([])
  expect(quoted.filter((words) => !source.includes(words))).toEqual([])
})
