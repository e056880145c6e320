import type { PaletteAction } from '../palette/actions.ts'
import { focusOn } from '../palette/focus.ts'
import { SHORTCUTS } from '../palette/shortcuts.ts'
import type { OpenTopic } from '../state/open-topic.ts'
import { navigate, paths } from '../state/router.ts'
import { SETTLE_MS } from '../ui/tap-guard.ts'
import { toast } from '../ui/toast.tsx'

let stoppedAt = Number.NEGATIVE_INFINITY

/** The shortcuts for the composer, an open approval and the Stop button. */
export function turnActions({ topic, unanswered, following }: OpenTopic): PaletteAction[] {
  const closePanel = (): void => navigate(paths.topic(topic.id), { replace: true })

  // It focuses the group and not a button, so that typing cannot answer by accident.
  function goToApproval(): void {
    if (unanswered.peek().length === 0) {
      toast('This topic has no approval to answer.')
      return
    }
    following.value = true
    focusOn('.approval-options[tabindex]', closePanel)
  }

  function stop(): unknown {
    // A chord that is pressed twice would stop the next turn too.
    if (performance.now() - stoppedAt < SETTLE_MS) return undefined
    stoppedAt = performance.now()
    return topic.head.peek().card?.turn ? topic.cancel().settled : toast('No turn is under way.')
  }

  return [
    { ...SHORTCUTS.compose, run: () => focusOn('.composer textarea', closePanel) },
    { ...SHORTCUTS.answer, run: goToApproval },
    { ...SHORTCUTS.stop, run: stop },
  ]
}
