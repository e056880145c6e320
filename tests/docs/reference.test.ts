import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as api from '../../runner/index.ts'
import { SETTING_KEYS } from '../../runner/settings/keys.ts'

const read = (path: string) => readFileSync(path, 'utf8')
const section = (page: string, heading: string) =>
  read(page).split(`\n## ${heading}\n`)[1].split('\n## ')[0]
const matches = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))]

test('the settings page gives every key with its default, level and meaning', () => {
  const rows = matches(section('docs/settings.md', 'Keys'), /(?<=^\| )`.*(?= \|$)/gm)
  expect(rows.map((row) => row.split('|').map((cell) => cell.trim()))).toEqual(
    Object.entries(SETTING_KEYS).map(([key, { fallback, level, description }]) => [
      `\`${key}\``,
      fallback === undefined ? 'none' : `\`${JSON.stringify(fallback)}\``,
      level,
      description,
    ]),
  )
})

test('the settings page gives the environment variables that the runner reads, and no others', () => {
  const source = readdirSync('runner', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => read(join('runner', name)))
    .join('\n')
  const setByTheBuild = matches(source, /(?<=declare const )\w+/g)
  const setByTheSystem = ['PATH', 'TERM', 'SHELL', 'DISPLAY', 'WAYLAND_DISPLAY', 'SSH_CONNECTION']
  const used = matches(source, /PHARO_RELAY_[A-Z_]+|(?<=\benv(\.|\('))[A-Z_]+\b/g).filter(
    (name) => !setByTheBuild.includes(name) && !setByTheSystem.includes(name),
  )
  const listed = matches(
    section('docs/settings.md', 'Environment variables'),
    /(?<=`)[A-Z_]+(?=`)/g,
  )

  expect(used.filter((name) => !listed.includes(name))).toEqual([])
  // Node itself reads NO_COLOR, in `hasColors`.
  expect(listed.filter((name) => name !== 'NO_COLOR' && !source.includes(name))).toEqual([])
})

test('the API page names every export', () => {
  const page = read('docs/api.md')
  const isNamed = (name: string) => new RegExp(`\`${name}\`|\\b${name}\\(`).test(page)
  expect(Object.keys(api).filter((name) => !isNamed(name))).toEqual([])
})
