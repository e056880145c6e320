import type { Model } from '../core/model.ts'

export interface ModelInfo {
  /** `<provider>/<model>`, such as `openai/gpt-5`. */
  readonly id: string
  readonly name: string
  readonly capacity?: number
  /** Empty where the model takes none. */
  readonly efforts: readonly string[]
}

export interface ModelChoice {
  readonly model: string
  readonly effort?: string
}

export interface Catalogue {
  /**
   * The models of every provider with credentials. A failed refresh gives the last list, and
   * rejects only if that leaves no model at all.
   */
  list(): Promise<readonly ModelInfo[]>
  /** Fails for a model or an effort that is not on offer: there is no substitute. */
  open(choice: ModelChoice): Promise<Model>
}
