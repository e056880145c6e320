// The stand-in's image on disk. As with Pharo, it needs its changes and its sources beside it.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import type { Pharo } from './index.ts'

const SOURCES = 'Pharo13.0-64bit-standin.sources'

const companionsOf = (file: string) => [
  file.replace(/\.image$/, '.changes'),
  join(dirname(file), SOURCES),
]

/** Writing a copy leaves out the sources, as `backupTo:` does. */
export function writeImageFile(pharo: Pharo, file: string) {
  const [changes, sources] = companionsOf(file)
  writeFileSync(file, serialize({ code: pharo.memory.data, feed: pharo.feed.state }))
  appendFileSync(changes, '----SNAPSHOT----\r')
  if (file === pharo.path && !existsSync(sources)) writeFileSync(sources, '')
}

export function readImageFile(pharo: Pharo, file: string) {
  const { code, feed } = deserialize(readFileSync(file))
  const missing = companionsOf(file).find((each) => !existsSync(each))
  if (missing) throw new Error(`Pharo cannot locate ${missing}`)
  pharo.path = file
  pharo.memory.data = code
  pharo.feed.state = feed
}
