import type { ToolUse, WireFormat } from './model.ts'

/**
 * How to run one third-party agent against a scripted model, with nothing leaving the machine.
 * Its settings let it act unasked, so that only the preset can be what makes it ask.
 */
export interface Recipe {
  package: string
  version: string
  /** A script of the package that puts its program in place. No other install script runs. */
  postinstall?: string
  format: WireFormat
  /** What a user who has not logged in lacks. */
  login: { env?: Record<string, string>; files?: Record<string, string> }
  env(modelUrl: string): Record<string, string>
  /** By path from the home. */
  files(modelUrl: string): Record<string, string>
  /** What the model must ask for, to make this agent do these things. */
  tools: {
    write(path: string, text: string): ToolUse
    shell(command: string): ToolUse
    mcp(server: string, tool: string, input: ToolUse['input']): ToolUse
  }
}
