import type { Head, TopicCard } from '../../protocol/head.ts'
import { Problem } from '../../protocol/problem.ts'

export const RUNNER_REVOKED =
  'Its runner was revoked, so this can be read, exported and deleted, but not continued. Start a new topic on another runner.'

export function revokedRunner(): Problem {
  return new Problem('forbidden', `Nothing was sent to the topic. ${RUNNER_REVOKED}`)
}

/** A revoked runner cannot report that its work has ended, so devices end it in their own view. */
export function stoppedCard<Card extends TopicCard>(card: Card): Card {
  const wasBusy = card.status === 'working' || card.status === 'waitingForHuman'
  return {
    ...card,
    status: wasBusy ? 'endTurn' : card.status,
    turn: undefined,
    approvals: [],
    conflicts: undefined,
    progress: card.progress && stoppedPart(card.progress),
  }
}

/** As `stoppedCard`, for the whole head of a topic or a run. */
export function stoppedHead({ card, run, ...rest }: Head): Head {
  return {
    ...rest,
    approvals: [],
    card: card && stoppedCard(card),
    run: run && { ...stoppedPart(run), nodes: run.nodes.map(stoppedPart) },
  }
}

function stoppedPart<Part extends { state: string }>(part: Part): Part {
  const isUnfinished = part.state === 'running' || part.state === 'waiting'
  return isUnfinished ? { ...part, state: 'cancelled' } : part
}
