import type { VNode } from 'preact'
import type { TestReport } from '../../shared/protocol/image.ts'
import { useAddToMessage } from '../panel/use-add-to-message.ts'
import { IconButton } from '../ui/button.tsx'
import { count } from '../ui/count.ts'
import { WithCommands } from '../ui/notice.tsx'
import { useBrowser } from './browser-state.ts'

export function TestResults(): VNode | null {
  const { tests } = useBrowser()
  const { value, error } = tests.state.value
  const add = useAddToMessage()
  if (!value && !error) return null
  const { tone, text } = value ? verdictOn(value.report) : { tone: 'danger', text: 'Not run' }
  return (
    <section class="test-results" aria-label="Test results" data-outcome={tone}>
      <div class="panel-row">
        <p role="status">
          <b data-tone={tone}>{text}</b> {value?.name}
          <WithCommands text={error ?? ''} />
        </p>
        <IconButton icon="close" label="Dismiss the results" onClick={() => tests.dismiss()} />
      </div>
      <ul class="plain-list">
        {value?.report.failures.map(({ test, kind, message }, index) => {
          // SUnit prints a test as `Class>>#selector`.
          const mention = `@${test.replace('>>#', '>>')}`
          return (
            <li key={index} class="panel-row">
              <div>
                <code>{test}</code>
                <p class="hint plain-text">
                  {kind === 'error' ? 'Error' : 'Failed'}
                  {message && `: ${message}`}
                </p>
              </div>
              <IconButton icon="at" label={`Add ${mention}`} onClick={() => add(mention)} />
            </li>
          )
        })}
      </ul>
    </section>
  )
}

function verdictOn({ ran, passed, failures }: TestReport): { tone: string; text: string } {
  if (ran === 0 && failures.length === 0) return { tone: 'muted', text: 'No tests in' }
  const tone = failures.length > 0 || passed < ran ? 'danger' : 'success'
  return { tone, text: `${passed} of ${count(ran, 'test')} passed` }
}
