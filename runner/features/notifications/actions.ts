import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { findTopic } from '../../../shared/client/workspace/find-topic.ts'
import type { TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import {
  needsAttention,
  onEvents,
  type WorkspaceEvent,
} from '../../../shared/features/notifications/events.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient } from '../../cli/connection.ts'
import { runService } from '../../cli/service/service.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { type DesktopNotice, notifyDesktop } from '../../system/desktop/notify.ts'
import { describeEvent } from './event-view.ts'

const BELL = '\x07'

interface WatchOptions {
  readonly bell?: boolean
  readonly notify?: boolean
}

export function watch(
  context: Context,
  name: string | undefined,
  { bell, notify }: WatchOptions,
): Promise<void> {
  const { out } = context
  const raise = notifier(out)
  function show(event: WorkspaceEvent): void {
    const { dim, bold, yellow } = out.paint
    const notice = describeEvent(event)
    const urgent = needsAttention(event)
    const now = new Date()
    const body = urgent ? yellow(notice.body) : notice.body
    const line = `${dim(now.toTimeString().slice(0, 8))}  ${bold(notice.title)}  ${body}`
    out.result({ ...event, attention: urgent, at: now.getTime() }, line)
    if (urgent && bell) process.stderr.write(BELL)
    if (urgent && notify) raise(notice)
  }
  const follow = (client: RelayClient): Promise<void> =>
    runService(async (service) => {
      const only = name === undefined ? undefined : findTopic(client.allTopics.peek(), name)
      out.note('Watching. Ctrl-C ends this.')
      const stop = onEvents(client, (event) => {
        if (!only || concerns(event, only)) show(event)
      })
      service.onStop(async () => stop())
      // The condition is never true, so this waits until the command stops or the device is
      // revoked.
      await client.until(() => false, service.signal)
    })
  return withClient(context, follow, { waitOutOutages: true })
}

function concerns(event: WorkspaceEvent, { id, runner }: TopicInfo): boolean {
  return 'topic' in event ? event.topic === id : event.runner === runner
}

/** Says once if the desktop cannot be reached, and keeps trying. */
function notifier(out: Output): (notice: DesktopNotice) => void {
  let warned = false
  return (notice) => {
    notifyDesktop(notice).catch((error) => {
      if (!warned) out.note(messageOf(error))
      warned = true
    })
  }
}
