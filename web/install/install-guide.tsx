import './install.css'
import type { VNode } from 'preact'
import { Button } from '../ui/button.tsx'
import { attempt, toast } from '../ui/toast.tsx'

interface Props {
  /** The pairing link that the page was opened with, if any. */
  link: string
  onSkip(): void
}

/** Shown before pairing on iOS. A link that is used in Safari cannot pair the installed app. */
export function InstallGuide({ link, onSkip }: Props): VNode {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(link)
    toast('Copied. Paste it in the installed app.')
  }
  return (
    <div class="pairing stack">
      <img src="/icon.svg" alt="" width="56" height="56" />
      <h1>Install the app first</h1>
      <p data-tone="muted">
        Notifications need the app on your Home Screen. It pairs apart from this browser, and a link
        works only once.
      </p>
      <ol class="install-steps">
        {link && <li>Copy the pairing link.</li>}
        <li>
          Tap <b>Share</b>, then <b>Add to Home Screen</b>.
        </li>
        <li>Open Pharo Relay from there, and paste the link or scan its QR code.</li>
      </ol>
      {link && (
        <Button variant="primary" icon="copy" onClick={() => attempt(copy)}>
          Copy pairing link
        </Button>
      )}
      <Button variant="quiet" onClick={onSkip}>
        Pair in this browser instead
      </Button>
    </div>
  )
}
