import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

type Files = Record<string, string>

/** A small FileTree package as Squeak writes it, with metadata, by path from its folder. */
export function cartFiles(home = 'Shop', name = 'Cart'): Files {
  return {
    '.filetree': '{\n\t"noMethodMetaData" : true }\n',
    'properties.json': '{\n\t }\n',
    'monticello.meta/package': `(name '${home}')`,
    [`${name}.class/README.md`]: 'I hold "things" ].',
    [`${name}.class/properties.json`]: `{
\t"category" : "${home}-Model",
\t"commentStamp" : "1/2/2020 10:00",
\t"gs_options" : [ "dbTransient" ],
\t"instvars" : [
\t\t"items" ],
\t"name" : "${name}",
\t"super" : "Object",
\t"type" : "normal" }
`,
    [`${name}.class/methodProperties.json`]: '{ "instance" : { "total" : "1/2/2020 10:00" } }\n',
    [`${name}.class/class/with..st`]: 'instance creation\nwith: anItem\n\t^ self new',
    [`${name}.class/instance/^plus.st`]: 'arithmetic\n+other\n\t^ $]\n',
    [`${name}.class/instance/total.st`]: 'accessing\ntotal\n\t^ 0',
    'Link.extension/properties.json': '{\n\t"name" : "Link" }\n',
    [`Link.extension/instance/as${name}.st`]: `*${home.toLowerCase()}\nas${name}\n\t^ 1`,
  }
}

export function writeTree(dir: string, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), text)
  }
}

/** Every file's text. An empty folder is listed too, since Pharo cannot read past one. */
export function readTree(dir: string, encoding: BufferEncoding = 'utf8'): Files {
  const entries = readdirSync(dir, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const path = join(dir, name)
    if (statSync(path).isFile()) return [[name, readFileSync(path, encoding)]]
    return readdirSync(path).length === 0 ? [[name, 'an empty folder']] : []
  })
  return Object.fromEntries(entries)
}

/** The files that differ, with null for one that has gone. */
export function changesBetween(before: Files, after: Files) {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
  return Object.fromEntries(paths.map((path) => [path, after[path] ?? null]))
}
