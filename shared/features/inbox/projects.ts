import type { TopicCard } from '../../protocol/head.ts'

/** How the name of a folder that was made for one topic ends. */
const TOPIC_FOLDER = /-[0-9a-f]{8}$/

export interface TopicProject {
  readonly dir: string
  readonly name: string
}

/** The folder that a topic or its worktree belongs to. A folder made for a topic is no project. */
export function projectOf({ dir, worktree }: TopicCard): TopicProject | undefined {
  const folder = worktree?.repository ?? dir
  if (!folder || (!worktree && TOPIC_FOLDER.test(folder))) return undefined
  return { dir: folder, name: folder.split(/[\\/]/).at(-1) || folder }
}

/** The project and the branch, as a list shows them. Empty if the topic has neither. */
export function describePlace(card: TopicCard): string {
  const branch = card.git ? card.git.branch : card.worktree?.branch
  return [projectOf(card)?.name, branch].filter(Boolean).join(' · ')
}

export interface ProjectGroup<Topic> {
  /** Absent for the topics that have no project. */
  readonly project: TopicProject | undefined
  readonly topics: Topic[]
}

/** Keeps the topics' order, so the project whose topic is most urgent comes first. */
export function groupByProject<Topic extends TopicCard>(
  topics: readonly Topic[],
): ProjectGroup<Topic>[] {
  const groups = new Map<string | undefined, ProjectGroup<Topic>>()
  for (const topic of topics) {
    const project = projectOf(topic)
    const group = groups.get(project?.dir) ?? { project, topics: [] }
    group.topics.push(topic)
    groups.set(project?.dir, group)
  }
  return [...groups.values()]
}

/** A group's heading: the project's name, or its path if another project has that name too. */
export function headingOf<Topic>(
  { project }: ProjectGroup<Topic>,
  all: readonly ProjectGroup<Topic>[],
): string {
  if (!project) return 'No project'
  const namesakes = all.filter((group) => group.project?.name === project.name)
  return namesakes.length > 1 ? project.dir : project.name
}
