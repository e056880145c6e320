import type { ToolUse, WireFormat } from './model.ts'

/** How to run one third-party agent against a scripted model, with nothing leaving the machine. */
export interface Recipe {
  package: string
  version: string
  format: WireFormat
  env(modelUrl: string): Record<string, string>
  /** By path from the home. */
  files(modelUrl: string): Record<string, string>
  /** What the model must ask for, to make this agent do these things. */
  tools: {
    write(path: string, text: string): ToolUse
    shell(command: string): ToolUse
  }
}
