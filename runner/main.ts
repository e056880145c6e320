#!/usr/bin/env node
import { runCli } from './program/program.ts'

const LINGER_MS = 2000

// It is not a failure when a reader such as `head` closes the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})
// A closed terminal must not keep the runner from stopping its agents.
process.stderr.on('error', () => {})

// This is the exit code if the event loop empties before the command finishes.
process.exitCode = 1
void runCli(process.argv.slice(2)).then((code) => {
  process.exitCode = code
  // Let the last writes to the home finish, then exit even if a socket is stuck in a proxy.
  process.stdout.write('', () => setTimeout(() => process.exit(), LINGER_MS).unref())
})
