import { proxyDurable } from 'itty-durable'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Env } from '../support/env.ts'
import type { Devices, RegistryReply } from './devices.ts'

type Method =
  'authenticate' | 'list' | 'claim' | 'invite' | 'join' | 'setCard' | 'see' | 'keys' | 'rotate'
type ValueOf<M extends Method> = Extract<
  Awaited<ReturnType<Devices[M]>>,
  { value: unknown }
>['value']
type Stub = {
  [M in Method]: (...args: Parameters<Devices[M]>) => Promise<RegistryReply<ValueOf<M>>>
}

/** Calls the Devices object. The stub never leaves here: awaiting one hangs. */
export async function registry<M extends Method>(
  env: Env,
  method: M,
  ...args: Parameters<Devices[M]>
): Promise<ValueOf<M>> {
  const stub: Stub = proxyDurable(env.DEVICES, { parse: true }).get(`${env.WORKSPACE_ID}/devices`)
  const answer = await stub[method](...args)
  if ('problem' in answer) throw Problem.from(answer.problem)
  return answer.value
}
