import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Job, Manager, RunTool } from './manager.ts'

const UNLOAD_POLL_MS = 250
/** launchd kills a job 20 seconds after it has asked it to end. */
const UNLOAD_POLLS = 100

export function launchd(name: string, user: { home: string; uid: number }, run: RunTool): Manager {
  const file = join(user.home, 'Library', 'LaunchAgents', `${name}.plist`)
  const domain = `gui/${user.uid}`
  const target = `${domain}/${name}`
  /** Undefined where the job is not loaded. */
  const describe = (): Promise<string | undefined> =>
    run('launchctl', 'print', target).catch(() => undefined)

  async function stop(): Promise<void> {
    if ((await describe()) === undefined) return
    // It may return, or fail as "in progress", while the job is still ending.
    const refusal: unknown = await run('launchctl', 'bootout', target).catch((error) => error)
    for (let polls = 0; polls < UNLOAD_POLLS; polls++) {
      if ((await describe()) === undefined) return
      await sleep(UNLOAD_POLL_MS)
    }
    if (refusal instanceof Error) throw refusal
    throw new Problem('failed', `${name} did not stop. See \`launchctl print ${target}\`.`)
  }

  return {
    name,
    file,
    define: (job) => plistFor(name, job),
    async start() {
      await stop()
      await run('launchctl', 'enable', target)
      await run('launchctl', 'bootstrap', domain, file)
    },
    stop,
    isRunning: async () => /^\s*state = running$/m.test((await describe()) ?? ''),
  }
}

/** It names no file for output, which launchd then discards: an error's text may quote content. */
function plistFor(label: string, { argv, env }: Job): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0">',
    '<dict>',
    `  <key>Label</key><string>${xml(label)}</string>`,
    '  <key>ProgramArguments</key>',
    '  <array>',
    ...argv.map((word) => `    <string>${xml(word)}</string>`),
    '  </array>',
    '  <key>EnvironmentVariables</key>',
    '  <dict>',
    ...Object.entries(env).map(
      ([name, value]) => `    <key>${xml(name)}</key><string>${xml(value)}</string>`,
    ),
    '  </dict>',
    '  <key>RunAtLoad</key><true/>',
    '  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>',
    '  <key>ThrottleInterval</key><integer>15</integer>',
    // Otherwise launchd throttles the agents' use of the processor and the disk.
    '  <key>ProcessType</key><string>Interactive</string>',
    '</dict>',
    '</plist>',
    '',
  ].join('\n')
}

function xml(text: string): string {
  if (/[^\P{Cc}\t\n\r]/u.test(text)) {
    const cause = 'A path or a variable holds a control character, which launchd cannot be given.'
    throw new Problem('invalid', `${cause} Rename or unset it.`)
  }
  return text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`)
}
