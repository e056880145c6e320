import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Offer, Picker } from '../../shared/protocol/session.ts'
import { useClient } from '../state/session.ts'
import { Field } from '../ui/field.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { lastChoices } from './last-choices.ts'

interface Props {
  runner: string
  agent: string
}

/** The model and mode of a new topic. Give it the runner and the agent as its key. */
export function SessionFields({ runner, agent }: Props): VNode {
  const offer = useKnownOffer({ runner, agent })
  const last = lastChoices(runner, 'agent', agent)
  return (
    <div class="field-pair">
      <PickField name="model" label="Model" picker={offer?.model} initial={last.model} />
      <PickField name="mode" label="Mode" picker={offer?.mode} initial={last.mode} />
    </div>
  )
}

/** An agent tells what it offers only once it runs, so this reads it from an earlier topic. */
function useKnownOffer({ runner, agent }: Props): Offer | undefined {
  const client = useClient()
  const offer = useSignal<Offer | undefined>(undefined)
  const earlier = client.topics.value.find(
    (topic) => topic.runner === runner && topic.agent === agent && topic.status !== 'initial',
  )?.id
  useEffect(() => {
    if (!earlier) return
    const topic = client.openTopic({ id: earlier, runner })
    const stop = topic.head.subscribe((head) => (offer.value = head.offer ?? offer.peek()))
    return () => {
      stop()
      client.closeTopic(topic)
    }
  }, [client, runner, earlier])
  return offer.value
}

interface PickProps {
  name: string
  label: string
  picker: Picker | undefined
  initial: string | undefined
}

/** A list where the choices are known, and otherwise a text field. */
function PickField({ name, label, picker, initial = '' }: PickProps): VNode {
  const chosen = useSignal(initial)
  const isListed = chosen.value === '' || picker?.choices.some(({ id }) => id === chosen.value)
  const shared = {
    name,
    value: chosen.value,
    onInput: (event: { currentTarget: { value: string } }) =>
      (chosen.value = event.currentTarget.value),
  }
  return (
    <Field label={label}>
      {(control) =>
        picker ? (
          <select {...control} {...shared}>
            <option value="">Default</option>
            {!isListed && <option>{chosen.value}</option>}
            {picker.choices.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        ) : (
          <input {...control} {...shared} {...VERBATIM} placeholder="Default" />
        )
      }
    </Field>
  )
}
