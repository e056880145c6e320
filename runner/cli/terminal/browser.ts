import { spawn } from 'node:child_process'
import { inheritedByAgents } from '../../system/processes/environment.ts'

/** Opens a link if this is a desktop session. The link is printed too, so failing is harmless. */
export function openOnDesktop(link: string): void {
  const [command, ...args] = opener()
  if (!command || !process.stdout.isTTY || process.env.SSH_CONNECTION) return
  spawn(command, [...args, link], {
    stdio: 'ignore',
    detached: true,
    env: inheritedByAgents(process.env),
  })
    .on('error', () => {})
    .unref()
}

function opener(): string[] {
  if (process.platform === 'darwin') return ['open']
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler']
  return process.env.DISPLAY || process.env.WAYLAND_DISPLAY ? ['xdg-open'] : []
}
