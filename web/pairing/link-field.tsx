import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { formatPairingLink, parsePairingLink } from '../../shared/crypto/pairing.ts'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/field.tsx'
import { attempt } from '../ui/toast.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { ScanDialog } from './scan-dialog.tsx'

/** A pairing link, typed, pasted or scanned: an installed app has no address bar to open one in. */
export function LinkField({ required }: { required: boolean }): VNode {
  const link = useSignal('')
  const scanning = useSignal(false)
  function take(text: string): void {
    link.value = formatPairingLink(parsePairingLink(text))
    scanning.value = false
  }
  async function paste(): Promise<void> {
    const text = await navigator.clipboard.readText().catch((cause) => {
      throw new Error('The clipboard is blocked. Paste into the field instead.', { cause })
    })
    take(text)
  }
  const hint = (
    <>
      Run <code>pharo-relay pair</code> on your computer to get one.
    </>
  )
  return (
    <>
      <Field label="Pairing link" hint={hint}>
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            name="link"
            required={required}
            placeholder="Paste the link"
            inputMode="url"
            value={link.value}
            onInput={({ currentTarget }) => (link.value = currentTarget.value)}
          />
        )}
      </Field>
      {isSecureContext && (
        <div class="pairing-sources">
          <Button icon="copy" onClick={() => attempt(paste)}>
            Paste
          </Button>
          <Button icon="camera" onClick={() => (scanning.value = true)}>
            Scan QR code
          </Button>
        </div>
      )}
      {scanning.value && <ScanDialog onScan={take} onClose={() => (scanning.value = false)} />}
    </>
  )
}
