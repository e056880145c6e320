import { Hono } from 'hono'
import { hashSecret } from '../../shared/crypto/secrets.ts'
import { FirstDeviceRequest, JoinRequest } from '../../shared/protocol/http.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { registry } from '../devices/registry.ts'
import { type Public, readBody } from './context.ts'

/** The two routes that add a device. Each takes a secret in place of a token. */
export const enrolmentRoutes = new Hono<Public>()
  .post('/claim', async (c) => {
    const { secret, device, epoch } = await readBody(c, FirstDeviceRequest)
    const expected = c.env.RELAY_SECRET
    if (!expected) {
      const remedy = 'Set one with `wrangler secret put RELAY_SECRET`.'
      throw new Problem('forbidden', `This relay has no secret, so nobody can claim it. ${remedy}`)
    }
    // Hashes are compared, so the time taken says nothing about the secret.
    if ((await hashSecret(secret)) !== (await hashSecret(expected))) {
      throw new Problem('unauthorized', "That is not this relay's secret.")
    }
    await registry(c.env, 'claim', device, epoch ?? 1)
    return c.json({})
  })
  .post('/join', async (c) => {
    const { redeem, device } = await readBody(c, JoinRequest)
    return c.json({ wrappedKey: await registry(c.env, 'join', await hashSecret(redeem), device) })
  })
