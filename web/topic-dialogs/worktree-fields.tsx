import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useId } from 'preact/hooks'
import { useClient } from '../state/session.ts'
import { Checkbox } from '../ui/checkbox.tsx'
import { Field } from '../ui/field.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { lastChoices } from './last-choices.ts'

interface Props {
  runner: string
  dir: string
}

/** Whether a new topic gets a worktree of `dir`, and its branches. */
export function WorktreeFields({ runner, dir }: Props): VNode {
  const isWanted = useSignal(!!lastChoices(runner).worktree)
  return (
    <>
      <Checkbox
        name="worktree"
        checked={isWanted.value}
        onChange={(event) => (isWanted.value = event.currentTarget.checked)}
        hint="A branch and a folder for this topic alone, from the repository in that directory."
      >
        Give it its own git worktree
      </Checkbox>
      {isWanted.value && (
        <div class="field-pair">
          <BaseField key={dir} runner={runner} dir={dir} />
          <Field label="New branch">
            {(control) => (
              <input {...control} {...VERBATIM} name="branch" placeholder="From the title" />
            )}
          </Field>
        </div>
      )}
    </>
  )
}

function BaseField({ runner, dir }: Props): VNode {
  const client = useClient()
  const list = useId()
  const found = useSignal<{ branches: string[]; current?: string }>({ branches: [] })
  useEffect(() => {
    if (!dir) return
    client.query(runner, 'branches', { dir }).then(
      (answer) => (found.value = answer),
      // The directory may be half typed, and a branch can be typed too.
      () => {},
    )
  }, [client, runner, dir])
  return (
    <Field label="Base branch">
      {(control) => (
        <>
          <input
            {...control}
            {...VERBATIM}
            name="base"
            list={list}
            placeholder={found.value.current ?? 'The current one'}
            defaultValue={lastChoices(runner, 'dir', dir).base}
          />
          <datalist id={list}>
            {found.value.branches.map((branch) => (
              <option key={branch} value={branch} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  )
}
