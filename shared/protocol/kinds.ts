// A topic with a kind is hidden: it has a log and commands, but no directory, agent or place in
// the list. Its id starts with the kind, so a runner can choose its features before it has a card.

/** A runner topic carries the commands for a runner as a whole. It is named by the runner's id. */
export const RUNNER_TOPIC = 'desk'

/** Holds an orchestration's plan, progress and log. Its name is the run's id. */
export const RUN = 'run'

export function hiddenTopicId(kind: string, name: string): string {
  return `${kind}--${name}`
}

/** Undefined for an ordinary topic. */
export function kindOf(topicId: string): string | undefined {
  return /^([a-z]+)--/.exec(topicId)?.[1]
}
