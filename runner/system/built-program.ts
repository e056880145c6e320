import { fileURLToPath } from 'node:url'

/** The script of a program that the build makes, for Node to run. */
export function builtProgram(name: 'main' | 'tour' | 'watchdog'): string {
  // This module lies two folders below the package's root, both as source and when bundled.
  return fileURLToPath(new URL(`../../dist/cli/${name}.js`, import.meta.url))
}
