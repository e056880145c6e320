import encodeQR from 'qr'
import type { Invitation } from '../../../shared/client/device/devices.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { isLoopback } from '../../system/network/proxy.ts'
import type { Paint } from './output.ts'

/** A pairing link, with a QR code if a phone could reach it. */
export function describeInvitation({ link }: Invitation, paint: Paint): string {
  const terms = `It works once, for ${LIMITS.invitationMs / 60_000} minutes.`
  const shown = `\n  ${paint.bold(paint.cyan(link))}\n`
  if (isLoopback(link)) {
    const phones = [
      'Only this computer can reach it.',
      'A phone needs `pharo-relay deploy`, or your own HTTPS proxy and --public-url.',
    ].join('\n')
    return [`Open this link to pair a browser. ${terms}`, shown, paint.dim(phones)].join('\n')
  }
  // The blocks are the code's light squares, so a light theme would invert it.
  const code = encodeQR(link, 'ascii', { border: 2 })
    .trimEnd()
    .split('\n')
    .map((line) => `  ${paint.bgBlack(paint.whiteBright(line))}`)
  return [`Scan the code or open the link to pair a device. ${terms}`, shown, ...code].join('\n')
}
