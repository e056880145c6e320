import '../../code/code.css'
import './breakpoints.css'
import { signal, useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { Breakpoint, NewBreakpoint } from '../../../shared/features/breakpoints/index.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { isFinal } from '../../../shared/transcript/items.ts'
import { highlight } from '../../code/highlight.tsx'
import { useImage } from '../../image/image-state.ts'
import { type QueryAnswer, useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { attempt, toast } from '../../ui/toast.tsx'
import type { ReadField } from '../../ui/use-submit.ts'
import { VERBATIM } from '../../ui/verbatim.ts'

const useChanges = perTopic(({ topic }) => {
  const made = signal(0)
  return {
    made,
    async set(breakpoint: NewBreakpoint): Promise<void> {
      await topic.control('setBreakpoint', breakpoint)
      made.value++
    },
    async remove(id: string): Promise<void> {
      await topic.control('removeBreakpoint', { id })
      made.value++
    },
  }
})

function useBreakpoints(): QueryAnswer<Breakpoint[]> {
  const { topic } = useOpenTopic()
  // Compiling a method removes its breakpoints, and an agent's tool call may set one.
  const lastCall = topic.items.value.findLast((item) => item.kind === 'tool' && isFinal(item))
  const revision = `${useChanges().made.value} ${useRevision('image')} ${lastCall?.item}`
  return useQuery('breakpoints', { topic: topic.id }, revision)
}

export function BreakpointList(): VNode {
  const { value, error } = useBreakpoints()
  return (
    <>
      <h2>Breakpoints</h2>
      <Failure error={error} />
      {value?.length === 0 && (
        <p class="hint">None is set. Set one on a method in Browse, or on a debugger's frame.</p>
      )}
      {value && <Rows breakpoints={value} />}
    </>
  )
}

function Rows({ breakpoints }: { breakpoints: Breakpoint[] }): VNode | null {
  const { remove } = useChanges()
  const { imageBlocker } = useImage()
  if (breakpoints.length === 0) return null
  return (
    <ul class="card plain-list breakpoints" aria-label="Breakpoints">
      {breakpoints.map(({ id, line, condition, ...method }) => (
        <li key={id}>
          <p>
            {formatRef(method)}, line {line}
            {condition && <span class="hint">if {condition}</span>}
          </p>
          <IconButton
            icon="close"
            label={`Remove the breakpoint on line ${line} of ${formatRef(method)}`}
            disabled={imageBlocker !== undefined}
            onClick={() => attempt(() => remove(id))}
          />
        </li>
      ))}
    </ul>
  )
}

interface MethodProps {
  method: CodeRef
  /** As the image has it, without Tonel's header, so that lines count as the image counts them. */
  source: string
}

export function BreakpointButton(props: MethodProps): VNode {
  const isOpen = useSignal(false)
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => (isOpen.value = true)}>
        Breakpoint
      </Button>
      {isOpen.value && <BreakpointDialog {...props} onClose={() => (isOpen.value = false)} />}
    </>
  )
}

/** Sets a breakpoint on a line of a method, and lists those that it has. */
export function BreakpointDialog({
  method,
  source,
  onClose,
}: MethodProps & { onClose(): void }): VNode {
  const { set } = useChanges()
  const name = formatRef(method)
  const existing = useBreakpoints().value?.filter((each) => formatRef(each) === name) ?? []

  async function submit(field: ReadField): Promise<void> {
    const { className, classSide, selector = '' } = method
    const line = Number(field('line') || 1)
    await set({ className, classSide, selector, line, condition: field('condition') || undefined })
    toast('The breakpoint is set.')
  }

  return (
    <FormDialog
      title="Breakpoint"
      verb="Set the breakpoint"
      blocker={useImage().imageBlocker}
      action={submit}
      onClose={onClose}
    >
      <Rows breakpoints={existing} />
      <LinePicker source={source} />
      <Field label="Condition" hint="Optional. It may use the method's variables.">
        {(control) => <input {...control} {...VERBATIM} name="condition" autoCorrect="off" />}
      </Field>
    </FormDialog>
  )
}

function LinePicker({ source }: { source: string }): VNode {
  return (
    <fieldset class="line-picker">
      <legend>Stop before the first statement from</legend>
      {source.split(/\r\n?|\n/).map(
        (text, index) =>
          text.trim() && (
            <label key={index}>
              <input type="radio" name="line" value={index + 1} defaultChecked={index === 0} />
              <pre>{highlight(text, 'smalltalk')}</pre>
            </label>
          ),
      )}
    </fieldset>
  )
}
