import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Problem } from '../../../shared/protocol/problem.ts'
import { inheritedByAgents } from '../processes/environment.ts'
import { powerShell } from './powershell.ts'

export interface DesktopNotice {
  readonly title: string
  readonly body: string
}

interface Notifier {
  readonly argv: readonly [string, ...string[]]
  readonly env?: Record<string, string>
}

const TIMEOUT_MS = 10_000

const APPLE_SCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
]

// Windows shows toasts only for a registered app, so this borrows PowerShell's own id.
const TOAST_SCRIPT = String.raw`
$ErrorActionPreference = 'Stop'
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$toast = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)
$lines = $toast.GetElementsByTagName('text')
$null = $lines.Item(0).AppendChild($toast.CreateTextNode($env:NOTICE_TITLE))
$null = $lines.Item(1).AppendChild($toast.CreateTextNode($env:NOTICE_BODY))
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))`

/** The scripts are constants: the text travels beside them, as arguments or variables. */
export function notifierFor(platform: NodeJS.Platform, { title, body }: DesktopNotice): Notifier {
  switch (platform) {
    case 'darwin':
      return {
        argv: ['osascript', ...APPLE_SCRIPT.flatMap((line) => ['-e', line]), '--', title, body],
      }
    case 'win32':
      return { argv: powerShell(TOAST_SCRIPT), env: { NOTICE_TITLE: title, NOTICE_BODY: body } }
    default:
      return { argv: ['notify-send', '--app-name=Pharo Relay', '--', title, literalBody(body)] }
  }
}

export async function notifyDesktop(notice: DesktopNotice): Promise<void> {
  const { argv, env } = notifierFor(process.platform, notice)
  const [program, ...args] = argv
  const options = {
    env: { ...inheritedByAgents(process.env), ...env },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  }
  await promisify(execFile)(program, args, options).catch((cause) => {
    const remedy = 'Check that it is installed, and that this is a desktop session.'
    throw new Problem('failed', `${program} could not show a notification. ${remedy}`, { cause })
  })
}

/** notify-send reads backslash escapes in a body, and the desktop then reads markup. */
function literalBody(body: string): string {
  return body
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
}
