export { type Fault, placementFault, type Surroundings, syntaxFault } from './check.ts'
export { canonicalHeader, type Declaration, isWithin } from './declaration.ts'
export { putHeader, putMethods, removeMethods, restyle, type Style, styleOf } from './edit.ts'
export { canonicalMethod, readPattern, UNCLASSIFIED } from './method.ts'
export {
  canonicalOf,
  type Definition,
  declarationOf,
  definesClass,
  hasConflictMarker,
  looksLikeTonel,
  methodSource,
  parseTonel,
  protocolOf,
  type TonelFile,
} from './parse.ts'
export { lineAt } from './scanner.ts'
export {
  writeHeader,
  writeLoadableMethod,
  writeMethod,
  writeNameOnly,
} from './write.ts'
