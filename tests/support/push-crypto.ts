// The receiving side of Web Push, from the RFCs and on node:crypto: it shares nothing with the relay.
import { ok, strictEqual } from 'node:assert'
import { createDecipheriv, createPublicKey, type ECDH, hkdfSync, verify } from 'node:crypto'

const decode = (text: string) => Buffer.from(text, 'base64url')

/** RFC 8292. Throws unless `header` is signed by `publicKey` for `origin`. */
export function checkVapid(header: string, publicKey: string, origin: string) {
  const [, head, claims, signature, signer] =
    /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(header) ?? []
  strictEqual(signer, publicKey, 'not the key of the subscription')
  strictEqual(JSON.parse(decode(head).toString()).alg, 'ES256')
  const [x, y] = [1, 33].map((at) => decode(signer).toString('base64url', at, at + 32))
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } })
  const signed = Buffer.from(`${head}.${claims}`)
  ok(verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, decode(signature)), 'signature')
  const { aud, exp, sub } = JSON.parse(decode(claims).toString())
  const secondsLeft = exp - Date.now() / 1000
  strictEqual(aud, origin)
  ok(secondsLeft > 0 && secondsLeft <= 24 * 60 * 60, 'expiry')
  ok(/^(mailto:|https:\/\/)/.test(sub), 'contact')
}

/** RFC 8291, over one record of RFC 8188. */
export function decrypt(body: Buffer, receiver: ECDH, auth: Buffer) {
  const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, length: number) =>
    Buffer.from(hkdfSync('sha256', secret, salt, info, length))
  const salt = body.subarray(0, 16)
  const sender = body.subarray(21, 21 + body[20])
  const record = body.subarray(21 + body[20])
  ok(record.length <= body.readUInt32BE(16), 'more than one record')
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), receiver.getPublicKey(), sender])
  const material = derive(receiver.computeSecret(sender), auth, info, 32)
  const cipher = createDecipheriv(
    'aes-128-gcm',
    derive(material, salt, 'Content-Encoding: aes128gcm\0', 16),
    derive(material, salt, 'Content-Encoding: nonce\0', 12),
  ).setAuthTag(record.subarray(-16))
  const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()])
  const end = padded.findLastIndex((byte) => byte !== 0)
  strictEqual(padded[end], 2, 'the delimiter of a last record')
  return padded.toString('utf8', 0, end)
}
