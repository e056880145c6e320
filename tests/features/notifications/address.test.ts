import { expect, test } from 'vitest'
import { refuseAddress } from '../../../worker/features/notifications/address.ts'

test.each([
  ['https://fcm.googleapis.com/fcm/send/a', undefined],
  ['https://jmt17.google.com/fcm/send/a', undefined],
  ['https://script.google.com/a', 'forbidden'],
  ['https://updates.push.services.mozilla.com/wpush/v2/a', undefined],
  ['https://WEB.push.apple.com:443/a', undefined],
  ['https://wns2-par02p.notify.windows.com/w/?token=a', undefined],
  ['https://fcm.googleapis.com:8443/a', 'forbidden'],
  ['https://fcm.googleapis.com.example.test/a', 'forbidden'],
  ['https://notpush.apple.com/a', 'forbidden'],
  ['https://example.test/.push.apple.com', 'forbidden'],
  ['https://fcm.googleapis.com@example.test/a', 'invalid'],
  ['http://fcm.googleapis.com/a', 'invalid'],
  ['', 'invalid'],
])('%s: %s', (address, code) => {
  expect(refuseAddress(address)?.code).toBe(code)
})
