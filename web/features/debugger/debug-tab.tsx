import './debugger.css'
import type { VNode } from 'preact'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { StatusLabel } from '../../ui/status-label.tsx'
import { BreakpointList } from '../breakpoints/index.ts'
import { DebuggerView } from './debugger-view.tsx'
import { useDebuggers } from './debuggers.ts'
import { lookOf } from './status.ts'

export function DebugTab(): VNode {
  const id = useDebuggers().chosen.value
  if (id) return <DebuggerView key={id} id={id} />
  return (
    <div class="panel-section panel-scroll">
      <h2>Debuggers</h2>
      <DebuggerList />
      <BreakpointList />
    </div>
  )
}

function DebuggerList(): VNode {
  const { all, chosen } = useDebuggers()
  // Asking makes the runner check its list against the image. The head then brings the result.
  useQuery('debuggers', { topic: useOpenTopic().topic.id })
  if (all.value.length === 0) {
    return (
      <p class="hint">
        None is open. Code that fails in the Playground or for the agent waits here, and so does a
        failed test once you press Debug beside it.
      </p>
    )
  }
  return (
    <ul class="card plain-list debug-rows" aria-label="Debuggers">
      {all.value.map((info) => (
        <li key={info.id}>
          <button
            type="button"
            class="row-button debugger-row"
            onClick={() => (chosen.value = info.id)}
          >
            <code class="truncate">{info.subject}</code>
            <StatusLabel {...lookOf(info)} />
            <span class="hint truncate">{info.text}</span>
          </button>
        </li>
      ))}
    </ul>
  )
}
