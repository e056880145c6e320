import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { parseJson } from '../../../shared/support/text.ts'
import type { Deployment } from '../../hosting/deployment.ts'
import { writePrivateJson } from '../../system/files/private.ts'
import { wrangler } from './wrangler.ts'

/** Wrangler's record of a deploy. It has no targets if the user declined a question. */
const Deployed = z.object({ type: z.literal('deploy'), targets: z.array(z.string()) })

/** Uploads the built Worker with its secret, working in the private folder `cwd`. Gives its URL. */
export async function uploadWorker(
  dist: string,
  cwd: string,
  { name, account, secret }: Deployment,
): Promise<string> {
  const secrets = join(cwd, 'secrets.json')
  const output = join(cwd, 'output.jsonl')
  const env = { CLOUDFLARE_ACCOUNT_ID: account, WRANGLER_OUTPUT_FILE_PATH: output }
  try {
    await rm(output, { force: true })
    await writePrivateJson(secrets, { RELAY_SECRET: secret })
    const config = await writeConfig(dist, cwd, name)
    const args = ['deploy', '--config', config, '--secrets-file', secrets]
    const url = (await wrangler(args, { cwd, env })).ok && (await deployedUrl(output))
    if (url) return url
    throw new Problem('failed', 'The Worker was not deployed. Wrangler says why above.')
  } finally {
    await rm(secrets, { force: true })
  }
}

/** Has wrangler prepare the same upload, and send nothing. */
export async function dryRunUpload(dist: string, name: string): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), 'pharo-relay-'))
  try {
    const config = await writeConfig(dist, cwd, name)
    const { ok } = await wrangler(['deploy', '--config', config, '--dry-run'], { cwd })
    if (!ok) throw new Problem('failed', 'The Worker cannot be deployed. Wrangler says why above.')
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}

/** Copies wrangler.toml out of the package, because wrangler writes beside its configuration. */
async function writeConfig(dist: string, folder: string, name: string): Promise<string> {
  const { experimental_readRawConfig: read } = await import('wrangler')
  const { build: _, assets, ...config } = read({ config: join(dist, 'wrangler.toml') }).rawConfig
  const path = join(folder, 'wrangler.json')
  const pushHosts = process.env.PHARO_RELAY_PUSH_HOSTS
  await writePrivateJson(path, {
    ...config,
    name,
    main: join(dist, 'worker', 'index.js'),
    no_bundle: true,
    vars: { ...config.vars, ...(pushHosts && { PUSH_HOSTS: pushHosts }) },
    assets: { ...assets, directory: join(dist, 'web') },
  })
  return path
}

async function deployedUrl(output: string): Promise<string | undefined> {
  return (await readFile(output, 'utf8'))
    .split('\n')
    .flatMap((line) => Deployed.safeParse(parseJson(line)).data?.targets ?? [])
    .find((target) => target.startsWith('https://'))
}
