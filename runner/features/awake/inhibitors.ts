import { powerShell } from '../../system/desktop/powershell.ts'

/**
 * A command that keeps the computer awake until its standard input ends. The system closes that
 * pipe however the runner ends, `kill -9` included, so none can outlive it.
 */
export type Inhibitor = readonly [string, ...string[]]

// The flags are ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which last as long as the thread.
const WINDOWS_SCRIPT = `
$ErrorActionPreference = 'Stop'
Add-Type -Namespace PharoRelay -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
if ([PharoRelay.Power]::SetThreadExecutionState([uint32]2147483649) -eq 0) { exit 1 }
$null = [Console]::In.ReadToEnd()`

/** In the order to try them. */
export function inhibitorsFor(platform: NodeJS.Platform): Inhibitor[] {
  if (platform === 'darwin') return [['caffeinate', '-i', '-s', 'cat']]
  if (platform === 'win32') return [powerShell(WINDOWS_SCRIPT)]
  // Outside a local session, polkit may refuse to block sleep and still allow the rest.
  return ['idle:sleep', 'idle'].map((what) => [
    'systemd-inhibit',
    `--what=${what}`,
    '--who=pharo-relay',
    '--why=An agent is working',
    'cat',
  ])
}
