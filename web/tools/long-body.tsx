import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { Body } from '../../shared/protocol/content.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { attempt } from '../ui/toast.tsx'

/** Shows the start of a body, which is in the log, and fetches the rest on request. */
export function LongBody({ body, children }: { body: Body; children(text: string): VNode }): VNode {
  const { topic } = useOpenTopic()
  const fetched = useSignal<{ blob?: string; text: string } | undefined>(undefined)
  const busy = useSignal(false)
  const { whole } = body
  const text = whole && fetched.value?.blob === whole.id ? fetched.value.text : undefined

  async function fetchRest(): Promise<void> {
    busy.value = true
    await attempt(async () => {
      fetched.value = { blob: whole?.id, text: await topic.readBody(body) }
    })
    busy.value = false
  }

  return (
    <>
      {children(text ?? body.text)}
      {whole && text === undefined && (
        <Button
          data-harmless
          class="show-more"
          variant="quiet"
          disabled={busy.value}
          onClick={fetchRest}
        >
          {busy.value ? 'Loading…' : `Show all (${Math.ceil(whole.bytes / 1000)} kB)`}
        </Button>
      )}
    </>
  )
}
