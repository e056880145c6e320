import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT, wholeNumber } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

const FILE = "a path from the topic's directory"

export const reviewCommands: CommandGroup[] = [
  { heading: 'Code:', order: 10, declare: declareReview },
]

function declareReview(program: Command): void {
  const review = program.command('review').description("read and comment on a topic's changes")
  const command = (name: string, description: string): Command =>
    review
      .command(name, { isDefault: name === 'show' })
      .description(description)
      .argument(...TOPIC_ARGUMENT)

  command('show', 'list the changes, or show a file')
    .argument('[file]', FILE)
    .action(lazily(async () => (await actions()).showReview))
  command('comment', 'keep a comment, to send later')
    .argument('<file>', FILE)
    .argument('<line>', 'its number in the diff', wholeNumber)
    .argument('<text>', 'the comment', nonEmpty)
    .option('--removed', 'the line is a removed one')
    .action(lazily(async () => (await actions()).addComment))
  command('comments', 'list the comments not yet sent').action(
    lazily(async () => (await actions()).listComments),
  )
  command('send', 'send the comments as one prompt').action(
    lazily(async () => (await actions()).sendComments),
  )
  command('discard', 'drop the comments').action(
    lazily(async () => (await actions()).discardComments),
  )
}
