import type { VNode } from 'preact'
import { packageNames } from '../../../shared/support/typed.ts'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useSubmit } from '../../ui/use-submit.ts'
import { VERBATIM } from '../../ui/verbatim.ts'

/** The topic's package patterns, and the changed packages that they leave out. */
export function PackagesForm(): VNode {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const { card, watch } = topic.head.value
  const patterns = card?.packages ?? []
  const outside = watch?.outside ?? []
  const { busy, error, onSubmit } = useSubmit(async (field) => {
    await topic.control('setPackages', { packages: packageNames(field('packages')) })
  })
  return (
    <>
      <form onSubmit={onSubmit}>
        <Field label="Packages" hint="Separated by commas. A * stands for any text.">
          {(control) => (
            <div class="panel-row">
              <input
                {...control}
                {...VERBATIM}
                key={patterns.join()}
                name="packages"
                placeholder="MyApp-*, BaselineOfMyApp"
                defaultValue={patterns.join(', ')}
              />
              <ControlButton type="submit" blocker={runnerBlocker} busy={busy}>
                Save
              </ControlButton>
            </div>
          )}
        </Field>
      </form>
      <Failure error={error} />
      {outside.length > 0 && (
        <section class="differences" aria-label="Changed outside this topic">
          <h2>Changed outside this topic</h2>
          {outside.map((name) => (
            <div key={name} class="panel-row">
              <span class="truncate">{name}</span>
              <ControlButton
                icon="plus"
                aria-label={`Adopt ${name}`}
                blocker={runnerBlocker}
                onClick={() => attempt(() => topic.control('adoptPackage', { name }))}
              >
                Adopt
              </ControlButton>
            </div>
          ))}
        </section>
      )}
    </>
  )
}
