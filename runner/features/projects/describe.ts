import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Project } from '../../../shared/features/projects/index.ts'
import { readProjectDirs } from '../../home/projects.ts'
import { gitStateOf } from '../../system/files/git-state.ts'

export async function describeProject(dir: string): Promise<Project> {
  const name = basename(dir)
  if (!existsSync(dir)) return { dir, name, missing: true }
  return { dir, name, branch: (await gitStateOf(dir)).branch }
}

export async function describeProjects(dataDir: string): Promise<Project[]> {
  return Promise.all((await readProjectDirs(dataDir)).map(describeProject))
}
