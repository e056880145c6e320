/**
 * Unified hunks without their line numbers, and with a mark where lines are left out. An agent may
 * send only a fragment of a file, and nothing says so. Its hunks then count from the fragment's
 * first line.
 */
export function withoutLineNumbers(hunks: string): string {
  return hunks.replace(/^@@[^\n]*\n?/, '').replace(/\n@@[^\n]*/g, '\n@@ … @@')
}
