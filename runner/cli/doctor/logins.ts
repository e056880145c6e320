import { listLogins } from '../logins.ts'
import { type Check, ok, warning } from './check.ts'

export const checkLogins: Check = async (context) => {
  const logins = (await listLogins(context)).filter(({ kind }) => kind !== 'none')
  if (logins.length === 0) return ok('None. `pharo-relay login` is for the built-in agent.')
  const report = logins.some(({ kind }) => kind === 'unreadable') ? warning : ok
  return report(logins.map(({ provider, detail }) => `${provider}: ${detail}`).join('; '))
}
