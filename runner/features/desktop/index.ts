import { defineFeature } from '../../core/feature.ts'
import { debugging } from '../debugger/index.ts'
import { handOverFeature } from './hand-over.ts'
import { DebuggerNotifier } from './notify.ts'

/** Connects the debugger windows of a desktop Pharo to topics. */
export const desktop = defineFeature({
  name: 'desktop',
  needs: { debugging },
  start(runner, { debugging }) {
    const notifier = new DebuggerNotifier(runner)
    return {
      forTopic: (topic, binding) => [
        handOverFeature(topic, binding, () => debugging.refresh(topic)),
        notifier.forTopic(topic, binding),
      ],
      close: notifier.close,
    }
  },
})
