import './directory.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { Activity } from '../ui/activity.tsx'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/field.tsx'
import { lazy } from '../ui/lazy.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { ProjectField } from './project-field.tsx'

const DirectoryPicker = lazy(
  async () => (await import('./directory-picker.tsx')).DirectoryPicker,
  () => <Activity label="Loading…" />,
)

interface Props {
  runner: string
  hint: string
  initial?: string
  required?: boolean
  /** Draws the fields that depend on the directory. */
  children?(dir: string): VNode
}

/** A directory on a runner, typed, picked, or chosen among its projects. */
export function DirectoryField({ runner, hint, initial = '', required, children }: Props): VNode {
  const dir = useSignal(initial)
  const browsing = useSignal(false)
  return (
    <>
      <ProjectField key={`projects of ${runner}`} runner={runner} dir={dir} />
      <Field label="Directory" hint={hint}>
        {(control) => (
          <div class="directory-field">
            <input
              {...control}
              {...VERBATIM}
              name="dir"
              required={required}
              placeholder={required ? undefined : 'Optional'}
              value={dir.value}
              onInput={(event) => (dir.value = event.currentTarget.value)}
            />
            <Button
              aria-expanded={browsing.value}
              onClick={() => (browsing.value = !browsing.value)}
            >
              Browse
            </Button>
          </div>
        )}
      </Field>
      {browsing.value && (
        <DirectoryPicker
          key={runner}
          runner={runner}
          start={dir.peek()}
          onPick={(picked) => (dir.value = picked)}
        />
      )}
      {children?.(dir.value.trim())}
    </>
  )
}
