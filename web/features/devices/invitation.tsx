import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import encodeQR from 'qr'
import type { Invitation } from '../../../shared/client/device/devices.ts'
import { Button } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

export function InvitationView({ link, expiresAt }: Invitation): VNode {
  const until = new Date(expiresAt).toLocaleTimeString(undefined, { timeStyle: 'short' })
  const copied = useSignal(false)
  async function copy(): Promise<void> {
    copied.value = await attempt(() => navigator.clipboard.writeText(link))
  }
  return (
    <>
      <QrCode text={link} label="The pairing link as a QR code" />
      {LOOPBACK.test(new URL(link).hostname) && (
        <Notice tone="warning">
          Only this computer can reach this relay. For a phone, run `pharo-relay deploy`, or give
          `pharo-relay up` a --public-url.
        </Notice>
      )}
      <Field
        label="Pairing link"
        hint={`Scan or open it on the other device. It works once, until ${until}, and gives full access.`}
      >
        {(control) => (
          <input
            {...control}
            readOnly
            value={link}
            onFocus={(event) => event.currentTarget.select()}
          />
        )}
      </Field>
      <Button icon={copied.value ? 'check' : 'copy'} onClick={copy}>
        {copied.value ? 'Copied' : 'Copy the link'}
      </Button>
    </>
  )
}

/** Black on white in either theme, with the margin that scanners need. */
function QrCode({ text, label }: { text: string; label: string }): VNode {
  const rows = encodeQR(text, 'raw', { border: 4 })
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')))
  return (
    <svg
      class="qr-code"
      role="img"
      aria-label={label}
      viewBox={`0 0 ${rows.length} ${rows.length}`}
    >
      <path d={squares.join('')} />
    </svg>
  )
}
