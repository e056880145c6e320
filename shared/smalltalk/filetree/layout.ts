// The names of the files and folders inside `Name.package`.
import type { CodeRef } from '../../protocol/image.ts'

export interface FileTreePart {
  /** The folder of the class, trait or extension, such as `Cart.class`. */
  readonly folder: string
  /** `stamps` says who last changed each method, and when. */
  readonly role: 'properties' | 'comment' | 'stamps' | 'method'
  readonly classSide: boolean
}

/** The files that make a folder a package, as Pharo writes them. */
export const PACKAGE_MARKERS: ReadonlyMap<string, string> = new Map([
  [
    '.filetree',
    '{\n\t"separateMethodMetaAndSource" : false,\n\t"noMethodMetaData" : true,\n\t"useCypressPropertiesFile" : true\n}',
  ],
  ['properties.json', '{ }'],
])

const IN_CLASS_FOLDER = /^([^./][^/]*\.(?:class|trait|extension))\/(.+)$/
const ROLES = [
  ['properties', /^properties\.(json|ston)$/],
  ['comment', /^README\.md$/],
  ['stamps', /^methodProperties\.(json|ston)$/],
  ['method', /^(instance|class)\/[^./][^/]*\.st$/],
] as const

const OPERATOR_NAMES: Record<string, string> = {
  '+': 'plus',
  '-': 'minus',
  '=': 'equals',
  '<': 'less',
  '>': 'more',
  '%': 'percent',
  '&': 'and',
  '|': 'pipe',
  '*': 'star',
  '/': 'slash',
  '\\': 'backslash',
  '~': 'tilde',
  '?': 'wat',
  ',': 'comma',
  '@': 'at',
}

/** File systems allow 255 bytes for a name. Pharo reads the selector from the source. */
const MAX_STEM_BYTES = 240

/** What a file is, by its path from the package's folder. Undefined if it is no part of a class. */
export function partOf(path: string): FileTreePart | undefined {
  const [, folder, rest = ''] = IN_CLASS_FOLDER.exec(path) ?? []
  const [role] = ROLES.find(([, pattern]) => pattern.test(rest)) ?? []
  return folder && role ? { folder, role, classSide: rest.startsWith('class/') } : undefined
}

/** Whether the file holds part of a class's own definition. */
export function isHeaderPart(path: string): boolean {
  const role = partOf(path)?.role
  return role === 'properties' || role === 'comment'
}

/** Where Pharo would write a definition. `fileName` is that of its Tonel file. */
export function defaultPathOf(fileName: string, { classSide, selector }: CodeRef): string {
  const folder = fileName.replace(/\.st$/, '')
  if (selector === undefined) return `${folder}/properties.json`
  return `${folder}/${classSide ? 'class' : 'instance'}/${stemOf(selector)}.st`
}

function stemOf(selector: string): string {
  const chars = [...selector]
  const stem = chars.some((char) => char in OPERATOR_NAMES)
    ? `^${chars.map((char) => OPERATOR_NAMES[char] ?? char).join('.')}`
    : selector.replaceAll(':', '.')
  return stem.slice(0, new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES)).read)
}
