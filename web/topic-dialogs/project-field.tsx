import { type Signal, useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Project } from '../../shared/features/projects/index.ts'
import { useRunnerBlocker } from '../state/blockers.ts'
import { useClient } from '../state/session.ts'
import { Field } from '../ui/field.tsx'

/** Offers the runner's projects, if it has any, as values of `dir`. Give it the runner as its key. */
export function ProjectField({
  runner,
  dir,
}: {
  runner: string
  dir: Signal<string>
}): VNode | null {
  const client = useClient()
  const blocker = useRunnerBlocker(runner)
  const projects = useSignal<Project[]>([])
  useEffect(() => {
    if (blocker) return
    client.query(runner, 'projects', {}).then(
      (found) => (projects.value = found),
      // A runner of 0.1.0 does not know the query, and a directory can still be typed.
      () => {},
    )
  }, [client, runner, blocker])

  const all = projects.value
  if (all.length === 0) return null
  const chosen = all.find((project) => project.dir === dir.value)
  function labelOf(project: Project): string {
    const isAmbiguous = all.some((other) => other !== project && other.name === project.name)
    const note = project.missing ? 'missing' : project.branch
    return `${isAmbiguous ? project.dir : project.name}${note ? ` (${note})` : ''}`
  }
  return (
    <Field label="Project">
      {(control) => (
        <select
          {...control}
          value={chosen?.dir ?? ''}
          onChange={(event) => (dir.value = event.currentTarget.value)}
        >
          <option value="">None</option>
          {all.map((project) => (
            <option key={project.dir} value={project.dir} disabled={project.missing}>
              {labelOf(project)}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}
