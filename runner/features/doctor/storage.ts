import {
  describeUse,
  isNearlyFull,
  OFFLOAD_REMEDY,
  storageUse,
} from '../../../shared/features/storage/usage.ts'
import { isProblem } from '../../../shared/protocol/problem.ts'
import { withMembership } from '../../cli/connection.ts'
import { type Check, ok, warning } from './check.ts'
import { relayUrl } from './relay.ts'

export const checkStorage: Check = async (context) => {
  if (!(await relayUrl(context))) return undefined
  try {
    const use = await withMembership(context, (membership) => storageUse({ membership }))
    return isNearlyFull(use)
      ? warning(`${describeUse(use)} ${OFFLOAD_REMEDY}`)
      : ok(describeUse(use))
  } catch (error) {
    if (!isProblem(error, 'notFound')) throw error
    return warning('This relay is too old to say what it stores. Run `pharo-relay deploy`.')
  }
}
