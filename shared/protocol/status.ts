import * as z from 'zod/mini'

export const Status = z.enum(['initial', 'working', 'waitingForHuman', 'endTurn', 'goalAchieved'])
export type Status = z.infer<typeof Status>

export type StatusEvent =
  | 'turnStarted'
  | 'turnEnded'
  | 'approvalOpened'
  | 'approvalsClosedInTurn'
  | 'approvalsClosedBetweenTurns'
  | 'goalReached'
  | 'continued'
  | 'reset'

const TRANSITIONS: Record<Status, Partial<Record<StatusEvent, Status>>> = {
  initial: { turnStarted: 'working', approvalOpened: 'waitingForHuman' },
  working: {
    approvalOpened: 'waitingForHuman',
    turnEnded: 'endTurn',
    goalReached: 'goalAchieved',
  },
  waitingForHuman: {
    approvalsClosedInTurn: 'working',
    approvalsClosedBetweenTurns: 'endTurn',
    turnEnded: 'endTurn',
    goalReached: 'goalAchieved',
  },
  endTurn: { turnStarted: 'working', approvalOpened: 'waitingForHuman', reset: 'initial' },
  goalAchieved: { continued: 'endTurn', reset: 'initial' },
}

/** An event that means nothing in `status` leaves it as it is. */
export function transition(status: Status, event: StatusEvent): Status {
  return TRANSITIONS[status][event] ?? status
}

export function isBusy(status: Status): boolean {
  return status === 'working' || status === 'waitingForHuman'
}
