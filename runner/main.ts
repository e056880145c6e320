#!/usr/bin/env node
import { runCli } from './program/program.ts'

const LINGER_MS = 2000

// A reader that has had enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})
// A closed terminal must not keep the runner from stopping its agents.
process.stderr.on('error', () => {})

// Stands if the command is left waiting for something that can no longer happen.
process.exitCode = 1
void runCli(process.argv.slice(2)).then((code) => {
  process.exitCode = code
  // Last writes to the home may finish, but a socket stuck in a proxy may not hold the process.
  process.stdout.write('', () => setTimeout(() => process.exit(), LINGER_MS).unref())
})
