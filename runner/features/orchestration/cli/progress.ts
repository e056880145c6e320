import { effect, signal } from '@preact/signals-core'
import type { RunHandle } from '../../../../shared/features/orchestration/run-handle.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'
import type { LiveOutput } from '../../../cli/terminal/live-output.ts'
import { changeLine, progressText, treeLines } from './view.ts'

export interface Progress {
  /** Leaves the terminal to `work` meanwhile. */
  pausedFor(work: () => Promise<void>): Promise<void>
  stop(): void
}

/** A live tree on a terminal, and a line for each change of a topic anywhere else. */
export function showProgress(run: RunHandle, out: LiveOutput): Progress {
  return out.canRedraw ? liveTree(run, out) : plainLines(run, out)
}

function plainLines(run: RunHandle, out: LiveOutput): Progress {
  const stop = run.listen((node) => {
    if (node.type === 'task') process.stderr.write(`${changeLine(node, out.paintAside)}\n`)
  })
  return { pausedFor: (work) => work(), stop }
}

function liveTree(run: RunHandle, out: LiveOutput): Progress {
  const isPaused = signal(false)
  const stopDrawing = effect(() => {
    const nodes = run.status.value?.nodes
    out.draw(nodes && !isPaused.value ? fitted(nodes, out) : [])
  })
  return {
    async pausedFor(work) {
      isPaused.value = true
      await work().finally(() => {
        isPaused.value = false
      })
    },
    stop() {
      stopDrawing()
      out.draw([])
      const nodes = run.status.peek()?.nodes ?? []
      process.stderr.write(`${treeLines(nodes, out.paintAside).join('\n')}\n`)
    },
  }
}

/** A tree too tall for the terminal is shown from just above its first topic at work. */
function fitted(nodes: readonly RunNode[], { height, paintAside }: LiveOutput): string[] {
  const room = height - 1
  const active = nodes.findIndex(({ type, state }) => type === 'task' && state === 'running')
  const start = Math.max(0, Math.min(active - 1, nodes.length - room))
  const lines = treeLines(nodes, paintAside).slice(start, start + room)
  return [...lines, paintAside.dim(progressText(nodes))]
}
