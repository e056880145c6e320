import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { readModelInput } from '../../../shared/features/inspector/client.ts'
import type {
  InputMessage,
  InputPoint,
  ModelRequest,
} from '../../../shared/features/inspector/schema.ts'
import { headOf } from '../../../shared/support/text.ts'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { count } from '../../ui/count.ts'
import { Disclosure } from '../../ui/disclosure.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { QueryStatus } from './parts.tsx'

const MESSAGES_AT_FIRST = 30
const CHARS_AT_FIRST = 2000

const toJson = (value: unknown): string => JSON.stringify(value, null, 2)

/** Fetches the model's input when first shown. Change its `key` when `point` changes. */
export function ModelInputView({ point }: { point: InputPoint }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const task = useMemo(() => new AsyncAction<ModelRequest>(), [])
  const request = task.state.value.value
  useEffect(() => {
    if (!runnerBlocker && !request) void task.run(() => readModelInput(client, topic, point))
  }, [client, topic, runnerBlocker])

  return (
    <div class="model-input">
      {request ? <Request request={request} /> : <QueryStatus answer={task.state.value} />}
    </div>
  )
}

function Request({ request }: { request: ModelRequest }): VNode {
  const { model, instructions, tools, messages } = request
  return (
    <>
      <p class="hint">
        {count(messages.length, 'message')} for {model}
      </p>
      <Folded summary="Instructions" read={() => instructions} />
      <Folded summary={count(tools.length, 'tool')} read={() => toJson(tools)} />
      <ShowMore items={messages} atFirst={MESSAGES_AT_FIRST}>
        {(message, index) => (
          <div key={index} class="model-message">
            <span class="hint">{message.role}</span>
            <LongText read={() => textOf(message)} />
          </div>
        )}
      </ShowMore>
      <Folded summary="All of it as JSON" read={() => toJson(request)} />
    </>
  )
}

function textOf({ text, calls = [], output }: InputMessage): string {
  const called = calls.map((call) => `${call.name} ${call.arguments}`)
  return [text, ...called, output].filter(Boolean).join('\n')
}

function Folded({ summary, read }: { summary: string; read(): string }): VNode {
  return (
    <Disclosure class="model-part" summary={summary}>
      <LongText read={read} />
    </Disclosure>
  )
}

/** `read` is called only when the text is shown, since it can be megabytes long. */
function LongText({ read }: { read(): string }): VNode {
  const text = useMemo(read, [])
  const whole = useSignal(text.length <= CHARS_AT_FIRST)
  return (
    <>
      <pre class="plain-text">{whole.value ? text : headOf(text, CHARS_AT_FIRST)}</pre>
      {!whole.value && (
        <Button variant="quiet" onClick={() => (whole.value = true)}>
          Show all ({text.length.toLocaleString('en')} characters)
        </Button>
      )}
    </>
  )
}
