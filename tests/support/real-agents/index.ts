import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { type Env, minimalEnv } from '../processes.ts'
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import { gemini } from './gemini.ts'
import { install } from './install.ts'
import { ScriptedModel } from './model.ts'
import { opencode } from './opencode.ts'
import { qwen } from './qwen.ts'
import type { Recipe } from './recipe.ts'

/** By the name of the preset. */
export const RECIPES = { opencode, gemini, claude, codex, qwen }
export type RealAgentName = keyof typeof RECIPES

/**
 * Readies a third-party agent, so that its preset works in a runner that is given `env`:
 *
 *     const { env, model, tools, stop } = await prepareRealAgent('gemini')
 *     const stack = await startStack({ env })
 *     model.reply({ tool: tools.write('a.txt', 'hello') }, { text: ['All ', 'done.'] })
 */
export async function prepareRealAgent(name: RealAgentName, options = { loggedIn: true }) {
  const { agents, ...shared } = await prepareRealAgents([name], options)
  return { ...shared, ...agents[name] }
}

/** Readies several for one runner. They share a home, and each has a model of its own. */
export async function prepareRealAgents<Name extends RealAgentName>(
  names: Name[],
  { loggedIn } = { loggedIn: true },
) {
  const programs = await Promise.all(names.map((name) => install(name, RECIPES[name])))
  const home = await mkdtemp(join(tmpdir(), 'agent-home-'))
  const env: Env = { ...minimalEnv(home), TMPDIR: home }
  env.PATH = [...programs, env.PATH].join(delimiter)
  const agents = {} as Record<Name, { model: ScriptedModel; tools: Recipe['tools'] }>
  for (const name of names) {
    const recipe = RECIPES[name]
    const model = new ScriptedModel(recipe.format)
    const url = await model.start()
    const login = loggedIn ? recipe.login : {}
    await writeFiles(home, { ...recipe.files(url), ...login.files })
    Object.assign(env, recipe.env(url), login.env)
    agents[name] = { model, tools: recipe.tools }
  }
  return {
    env,
    agents,
    async stop() {
      for (const name of names) agents[name].model.stop()
      await rm(home, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

async function writeFiles(home: string, files: Record<string, string>) {
  for (const [path, contents] of Object.entries(files)) {
    await mkdir(dirname(join(home, path)), { recursive: true })
    await writeFile(join(home, path), contents)
  }
}
