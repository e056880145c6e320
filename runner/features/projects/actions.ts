import { statSync } from 'node:fs'
import { join } from 'node:path'
import { Membership } from '../../../shared/client/device/membership.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { Project } from '../../../shared/features/projects/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { lastRoot } from '../../cli/root.ts'
import { table } from '../../cli/terminal/table.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { Home, locateHome, resolvePath } from '../../home/home.ts'
import { nodePlatform } from '../../home/platform.ts'
import { changeProjectDirs } from '../../home/projects.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { describeProject, describeProjects } from './describe.ts'

export async function addProject(context: Context, wanted: string): Promise<void> {
  const dir = await resolveLinks(resolvePath(wanted))
  const found = statSync(dir, { throwIfNoEntry: false })
  if (!found) throw new Problem('notFound', `${dir} does not exist. Give the project's folder.`)
  if (!found.isDirectory()) throw new Problem('invalid', `${dir} is a file. Give its folder.`)
  const home = await Home.create(locateHome(context.home))
  const secret = await resolveLinks(home.dir)
  if (isInside(dir, secret) || isInside(secret, dir)) {
    const cause = `${dir} overlaps the home, ${secret}, which holds the keys.`
    throw new Problem('forbidden', `${cause} Give the folder of one project.`)
  }
  await changeProjectDirs(home, (dirs) => [...new Set([...dirs, dir])])
  context.out.result(await describeProject(dir), oneLine(`Topics may now work in ${dir}.`))
  if (await isOnlyDevice(home)) {
    context.out.note('No runner has started in this home yet, and no other runner will know of it.')
  }
}

export async function removeProject(context: Context, wanted: string): Promise<void> {
  const home = await Home.create(locateHome(context.home))
  const typed = resolvePath(wanted)
  const real = await resolveLinks(typed)
  let dir = real
  await changeProjectDirs(home, (dirs) => {
    // A link may have replaced the folder since it was added.
    if (dirs.includes(typed)) dir = typed
    if (dirs.includes(dir)) return dirs.filter((each) => each !== dir)
    const remedy = "Give a folder from `pharo-relay project list`, in its runner's home."
    throw new Problem('notFound', `${typed} is not a project of this home. ${remedy}`)
  })
  context.out.result(await describeProject(dir), oneLine(`Forgot ${dir}. Its files stay.`))
}

export async function listProjects(context: Context): Promise<void> {
  const home = await Home.open(locateHome(context.home))
  const own = await describeProjects(join(home.dir, 'runner'))
  const asksRunners = own.length === 0 && (await isOnlyDevice(home))
  const projects = asksRunners
    ? await withClient(context, (client) => projectsOfRunners(context, client))
    : own
  const rows = projects.map(({ name, branch = '', dir, missing }) =>
    [name, missing ? '(missing)' : branch, dir].map(oneLine),
  )
  context.out.results(projects, table(rows))
  if (projects.length === 0)
    context.out.note('No projects. Add one with `pharo-relay project add`.')
}

export function loadProject(context: Context, topic: string, name?: string): Promise<void> {
  return withTopic(context, topic, async (open) => {
    const loaded = await control(open, 'loadBaseline', { name })
    for (const warning of loaded.warnings) context.out.note(warning)
    const how = loaded.warnings.length > 0 ? ', with warnings' : ''
    context.out.result(loaded, oneLine(`Loaded BaselineOf${loaded.name}${how}.`))
  })
}

/** Whether the home has joined a relay, and never had a runner. */
async function isOnlyDevice(home: Home): Promise<boolean> {
  return !(await lastRoot(home)) && Boolean(await Membership.load(nodePlatform(home)))
}

async function projectsOfRunners({ out }: Context, client: RelayClient): Promise<Project[]> {
  const projects: Project[] = []
  for (const { id, name, online } of client.runners.peek()) {
    if (online) projects.push(...(await client.query(id, 'projects', {})))
    else out.note(`The runner ${oneLine(name)} is offline, so its projects are not listed.`)
  }
  return projects
}
