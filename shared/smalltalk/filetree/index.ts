// FileTree keeps each method in a file of its own. All other code sees such a package as Tonel.
export {
  defaultPathOf,
  type FileTreePart,
  isHeaderPart,
  PACKAGE_MARKERS,
  partOf,
} from './layout.ts'
export { editProperties, readDeclaration } from './properties.ts'
export {
  type FileTreeFiles,
  kindOf,
  lineIn,
  type Place,
  readFileTree,
  type TonelView,
} from './read.ts'
export { writeFileTree } from './write.ts'
