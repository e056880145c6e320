import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { minimalEnv } from '../processes.ts'
import { gemini } from './gemini.ts'
import { install } from './install.ts'
import { ScriptedModel } from './model.ts'

const RECIPES = { gemini }

/**
 * Readies a third-party agent, so that its preset works in a runner that is given `env`:
 *
 *     const { env, model, tools, stop } = await prepareRealAgent('gemini')
 *     const stack = await startStack({ env })
 *     model.reply({ tool: tools.write('a.txt', 'hello') }, { text: ['All ', 'done.'] })
 */
export async function prepareRealAgent(name: keyof typeof RECIPES) {
  const recipe = RECIPES[name]
  const programs = await install(name, recipe.package, recipe.version)
  const model = new ScriptedModel(recipe.format)
  const url = await model.start()
  const home = await mkdtemp(join(tmpdir(), `${name}-home-`))
  for (const [path, contents] of Object.entries(recipe.files(url))) {
    await mkdir(dirname(join(home, path)), { recursive: true })
    await writeFile(join(home, path), contents)
  }
  const base = minimalEnv(home)
  return {
    env: { ...base, PATH: programs + delimiter + base.PATH, TMPDIR: home, ...recipe.env(url) },
    model,
    tools: recipe.tools,
    async stop() {
      model.stop()
      await rm(home, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
