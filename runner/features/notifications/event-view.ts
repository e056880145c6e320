import { GIVE_UP_REASONS } from '../../../shared/features/goals/schema.ts'
import type { WorkspaceEvent } from '../../../shared/features/notifications/events.ts'
import type { EndReason } from '../../../shared/protocol/entries.ts'
import { headOf } from '../../../shared/support/text.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import type { DesktopNotice } from '../../system/desktop/notify.ts'

const TITLE_CHARS = 80
const BODY_CHARS = 240

const ENDINGS: Record<EndReason, string> = {
  done: 'Turn ended',
  cancelled: 'Turn cancelled',
  failed: 'Turn failed',
  refused: 'The agent refused',
  limit: 'Turn stopped at a limit',
  interrupted: 'Turn interrupted',
}

/** An event in two short lines that are safe to show. */
export function describeEvent(event: WorkspaceEvent): DesktopNotice {
  return {
    title: headOf(oneLine('topic' in event ? event.title : event.name), TITLE_CHARS),
    body: headOf(oneLine(whatHappened(event)), BODY_CHARS),
  }
}

function whatHappened(event: WorkspaceEvent): string {
  switch (event.type) {
    case 'topicCreated':
      return 'Topic created'
    case 'topicDeleted':
      return 'Topic deleted'
    case 'turnStarted':
      return 'Working'
    case 'turnEnded':
      return ENDINGS[event.reason ?? 'done']
    case 'approvalOpened':
      return `Needs you: ${event.text}`
    case 'approvalClosed':
      return `No longer asks: ${event.text}`
    case 'goalAchieved':
      return event.text ? `Goal achieved: ${event.text}` : 'Goal achieved'
    case 'goalGivenUp':
      return `Goal given up. ${GIVE_UP_REASONS[event.reason]}`
    case 'runEnded':
      return `Run ${event.state}`
    case 'runnerOnline':
      return 'Runner online'
    case 'runnerOffline':
      return event.busy.length > 0 ? 'Runner lost with work under way' : 'Runner offline'
  }
}
