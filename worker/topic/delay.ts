import { toProblemData } from '../../shared/protocol/problem.ts'
import { asProblem } from '../support/failures.ts'
import { type TopicParts, type TopicPeer, tell, tellViewers } from './dispatch.ts'

/**
 * Runs a runner's write. If a limit refuses it, devices hear why the transcript stands still. The
 * reason rides on the runner's socket, since nothing can be stored.
 */
export function explainingDelay(topic: TopicParts, runner: TopicPeer, write: () => void): void {
  try {
    write()
  } catch (error) {
    const problem = asProblem(error)
    if (problem.code === 'quota') {
      runner.note({ delay: toProblemData(problem) })
      tellViewers(topic, { type: 'delayed', problem: toProblemData(problem) })
    }
    throw problem
  }
  if (runner.info.notes.delay) runner.note({ delay: undefined })
}

/** For a device that has just come. */
export function tellOfDelay({ peers }: TopicParts, viewer: TopicPeer): void {
  const problem = peers.present('runner')[0]?.info.notes.delay
  if (problem) tell(viewer, { type: 'delayed', problem })
}
