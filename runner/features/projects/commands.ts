import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

export const projectCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 6, declare: declareProject },
]

function declareProject(program: Command): void {
  const project = program.command('project').description('remember the folders that topics may use')
  project
    .command('add')
    .description('let topics work in a folder')
    .argument('<dir>', 'a folder on this computer', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).addProject))
  project
    .command('remove')
    .description('forget a folder; its files stay')
    .argument('<dir>', 'as `project list` shows it', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).removeProject))
  project
    .command('list')
    .description('list the projects, with their branches')
    .action(lazily(async () => (await import('./actions.ts')).listProjects))
  project
    .command('load')
    .description("load a topic's baseline and dependencies")
    .argument(...TOPIC_ARGUMENT)
    .argument('[baseline]', 'its name, where the folder has several')
    .action(lazily(async () => (await import('./actions.ts')).loadProject))
}
