import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { createHome, openHome } from '../../cli/device.ts'
import { findRoot } from '../../cli/root.ts'
import { readSettings } from '../../settings/index.ts'
import { accessIn, listLogins, openCatalogue } from '../built-in-agent/index.ts'
import { type Check, ok, warning } from './check.ts'

export const checkLogins: Check = async (context) => {
  const logins = (await listLogins(context)).filter(({ kind }) => kind !== 'none')
  if (logins.length === 0) return ok('None. `pharo-relay login` is for the built-in agent.')
  const report = logins.some(({ kind }) => kind === 'unreadable') ? warning : ok
  return report(logins.map(({ provider, detail }) => `${provider}: ${detail}`).join('; '))
}

/** The built-in agent's model. A provider that refuses the key fails here as it would in a turn. */
export const checkModel: Check = async (context, options) => {
  const root = await findRoot(await openHome(context), options)
  const settings = await readSettings(root).catch(() => undefined)
  const hasLogin = (await listLogins(context)).some(({ kind }) => kind !== 'none')
  if (!settings || !(hasLogin || settings.smalltalkBaseUrl)) return undefined
  if (!options.live) return ok('Not asked. --live sends it one short request.')
  const home = await createHome(context)
  const preferred = settings.smalltalkModel || undefined
  const catalogue = openCatalogue({
    findAccess: accessIn({ home: home.dir }),
    baseUrl: settings.smalltalkBaseUrl,
    model: preferred,
    cacheDir: join(await home.folder('runner'), 'models'),
  })
  const name = preferred ?? (await catalogue.list())[0]?.id
  if (!name)
    throw new Problem('notFound', 'No model is on offer. Set smalltalkModel or smalltalkBaseUrl.')
  const model = await catalogue.open({ model: name })
  await model.complete(
    {
      instructions: 'Answer in one word.',
      messages: [{ role: 'user', text: 'Say OK.' }],
      tools: [],
    },
    AbortSignal.timeout(settings.smalltalkRequestSeconds * 1000),
  )
  return ok(`${model.id} answered`)
}
