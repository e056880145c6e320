export { type CatalogueOptions, openCatalogue } from './catalogue.ts'
export type { Catalogue, ModelChoice, ModelInfo } from './types.ts'
