// Acts as the two scripts of runner/image/setup/interop-server.ts are written to.

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { NotModelled } from './definitions.ts'
import type { Pharo } from './index.ts'
import { PACKAGES_OPS } from './packages.ts'

/** What `eval` prints for `code`. */
export function runSetupScript(pharo: Pharo, code: string) {
  const names = /#\((.*?)\)/.exec(code)?.[1].replaceAll("'", '').split(' ')
  if (code.includes('includesKey:')) {
    return `'answer=${names.filter((name) => !pharo.hasClass(name)).join(' ')}'`
  }
  if (!code.includes('TonelReader')) throw new NotModelled(`the script ${code}`)
  for (const name of names) {
    const dir = join(process.env.PHARO_RELAY_PACKAGES, name)
    const files = readdirSync(dir).map((file) => [file, readFileSync(join(dir, file), 'utf8')])
    pharo.load(name, Object.fromEntries(files))
  }
  const [, name, version] = /note: '(.*?)' version: '(.*?)'/.exec(code)
  PACKAGES_OPS.noteVersion(pharo, { package: name, version })
  pharo.feed.state.hosts ??= []
  return "'answer=loaded'"
}
