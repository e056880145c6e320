import { RECIPES } from '../support/real-agents/index.ts'
import { install } from '../support/real-agents/install.ts'

/** Before the tests, so that a slow download counts against no time limit. */
export default async function installAll() {
  await Promise.all(Object.entries(RECIPES).map(([name, recipe]) => install(name, recipe)))
}
