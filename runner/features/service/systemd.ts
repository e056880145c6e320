import { join } from 'node:path'
import type { Job, Manager, RunTool } from './manager.ts'

/** systemd refuses these in a program's path, however they are quoted. */
const UNFIT_FOR_PROGRAM = /["'\\\p{Cc}]/u

export function systemd(name: string, configDir: string, run: RunTool): Manager {
  const unit = `${name}.service`
  const systemctl = (...args: string[]): Promise<string> => run('systemctl', '--user', ...args)
  return {
    name,
    file: join(configDir, 'systemd', 'user', unit),
    hint: 'To keep it running while you are logged out, run `loginctl enable-linger`.',
    define: unitFor,
    async start() {
      await systemctl('daemon-reload')
      await systemctl('enable', unit)
      await systemctl('restart', unit)
    },
    async stop() {
      await systemctl('disable', '--now', unit)
    },
    async forget() {
      await systemctl('daemon-reload')
    },
    async isRunning() {
      return (
        (await systemctl('show', '--property=ActiveState', '--value', unit)).trim() === 'active'
      )
    },
  }
}

function unitFor({ argv, env }: Job): string {
  const words = UNFIT_FOR_PROGRAM.test(argv[0])
    ? ['/bin/sh', '-c', 'exec "$0" "$@"', ...argv]
    : argv
  return [
    '[Unit]',
    'Description=Pharo Relay',
    'StartLimitIntervalSec=0',
    '',
    '[Service]',
    // The colon turns off the expansion of `$`.
    `ExecStart=:${words.map(quote).join(' ')}`,
    ...Object.entries(env).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
    'Restart=on-failure',
    'RestartSec=15',
    // Signal only the runner at first, so that it can stop its agents cleanly.
    'KillMode=mixed',
    // An error's text may quote content, so none goes to the system's journal.
    'StandardOutput=null',
    'StandardError=null',
    '',
    '[Install]',
    'WantedBy=default.target',
    '',
  ].join('\n')
}

function quote(word: string): string {
  const escaped = word
    .replace(/["\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replaceAll('%', '%%')
  return `"${escaped}"`
}
