import './pairing.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { joinOnce } from '../../shared/client/device/enrol.ts'
import { parsePairingLink } from '../../shared/crypto/pairing.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { InstallGuide } from '../install/install-guide.tsx'
import { isInstalled, shouldInstallFirst } from '../install/installed.ts'
import { platform } from '../platform/platform.ts'
import { deviceSession, openSession } from '../state/session.ts'
import { Button } from '../ui/button.tsx'
import { Failure } from '../ui/failure.tsx'
import { Field } from '../ui/field.tsx'
import { Notice } from '../ui/notice.tsx'
import { useSubmit } from '../ui/use-submit.ts'
import { LinkField } from './link-field.tsx'
import { offeredLink } from './offered-link.ts'

/** The first match wins: most browsers also claim to be those further down. */
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ }
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Mac: /Macintosh/,
  Windows: /Windows/,
  Linux: /Linux/,
}

const SUGGESTED_NAME = suggestDeviceName(navigator.userAgent)

/** Joins only on a tap, so that a link preview cannot use the link up. */
export function PairingScreen({ notice }: { notice?: string }): VNode {
  const offered = offeredLink.value
  const { busy, error, onSubmit } = useSubmit((field) =>
    pair(field('link') || offered, field('name') || SUGGESTED_NAME),
  )
  const installFirst = useSignal(!notice && shouldInstallFirst())
  if (installFirst.value) {
    return (
      <main class="centered-page">
        <InstallGuide link={offered} onSkip={() => (installFirst.value = false)} />
      </main>
    )
  }
  return (
    <main class="centered-page">
      <form class="pairing stack" onSubmit={onSubmit}>
        <img src="/icon.svg" alt="" width="56" height="56" />
        <h1>Pair with Pharo Relay</h1>
        <p data-tone="muted">Steer the coding agents beside your Pharo image from this device.</p>
        {notice && <Notice tone="warning">{notice}</Notice>}
        {(!offered || error) && <LinkField required={!offered} />}
        <Field label="Device name" hint="Shown beside what you send and approve.">
          {(control) => (
            <input {...control} name="name" maxLength={60} defaultValue={SUGGESTED_NAME} />
          )}
        </Field>
        <Failure error={error} />
        <Button type="submit" variant="primary" disabled={busy}>
          {busy ? 'Pairing…' : 'Pair this device'}
        </Button>
        <small data-tone="muted">
          Your prompts and code are encrypted before they reach the relay.
        </small>
      </form>
    </main>
  )
}

async function pair(link: string, name: string): Promise<void> {
  if (!isSecureContext) {
    throw new Problem(
      'forbidden',
      'Pairing needs HTTPS or localhost. Open the link as it was printed.',
    )
  }
  const { url } = parsePairingLink(link)
  if (url !== location.origin) {
    throw new Problem(
      'invalid',
      `That link is for the relay at ${url}. Open it in a browser's address bar.`,
    )
  }
  const session = deviceSession.peek()
  const former = session.phase === 'paired' ? session.client.device.id : undefined
  await joinOnce(platform, { link, name, former })
  offeredLink.value = ''
  // Persistent storage keeps the keys when space runs low. In a plain tab, Firefox would prompt.
  if (isInstalled()) void navigator.storage.persist().catch(() => false)
  await openSession()
}

function suggestDeviceName(userAgent: string): string {
  const find = (patterns: Record<string, RegExp>): string | undefined =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0]
  const browser = find(BROWSERS) ?? 'Browser'
  const system = find(SYSTEMS)
  return system ? `${browser} on ${system}` : browser
}
