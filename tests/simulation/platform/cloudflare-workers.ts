/** What `cloudflare:workers` resolves to in the simulator's bundle. */
export class DurableObject {
  ctx
  env

  constructor(ctx, env) {
    this.ctx = ctx
    this.env = env
  }
}
