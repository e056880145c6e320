import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import {
  importSession,
  listSessions,
  type SessionPlace,
} from '../../../shared/features/handover/client.ts'
import type { AgentSession } from '../../../shared/features/handover/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { NoRunner, useRunnerField } from '../../runners/runner-field.tsx'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { navigate, paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { AgentField } from '../../topic-dialogs/agent-field.tsx'
import { DirectoryField } from '../../topic-dialogs/directory-field.tsx'
import { ageOf } from '../../ui/age.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { Form } from '../../ui/form.tsx'
import type { ReadField } from '../../ui/use-submit.ts'

interface Found extends SessionPlace {
  readonly runner: string
  readonly sessions: readonly AgentSession[]
}

/** Asks for an agent and a directory, and then for one of the sessions that it has there. */
export function ImportDialog({ onClose }: { onClose(): void }): VNode {
  const found = useSignal<Found | undefined>(undefined)
  return (
    <Dialog title="Take over a session" onClose={onClose}>
      {found.value ? (
        <SessionForm found={found.value} onDone={onClose} />
      ) : (
        <PlaceForm onFound={(place) => (found.value = place)} />
      )}
    </Dialog>
  )
}

function PlaceForm({ onFound }: { onFound(found: Found): void }): VNode {
  const client = useClient()
  const { runner, runnerField } = useRunnerField()
  const blocker = useRunnerBlocker(runner?.id ?? '')
  if (!runner) return <NoRunner />
  const { id, agents } = runner
  async function find(field: ReadField): Promise<void> {
    const place = { runner: id, agent: field('agent'), dir: field('dir') }
    const sessions = (await listSessions(client, place)).filter(({ topic }) => !topic)
    if (sessions.length > 0) return onFound({ ...place, sessions })
    const cause = 'The agent has no sessions there, other than those of topics.'
    throw new Problem('notFound', `${cause} Pick the directory in which it was run.`)
  }
  return (
    <Form verb="Find sessions" blocker={blocker} action={find}>
      {runnerField}
      <AgentField key={id} agents={agents} />
      <DirectoryField runner={id} hint="Where you ran the agent's own program." required />
    </Form>
  )
}

function SessionForm({ found, onDone }: { found: Found; onDone(): void }): VNode {
  const client = useClient()
  const { sessions, ...place } = found
  async function takeOver(field: ReadField, closed: AbortSignal): Promise<void> {
    const { id } = await importSession(client, { ...place, session: field('session') })
    if (closed.aborted) return
    onDone()
    navigate(paths.topic(id))
  }
  return (
    <Form verb="Take over" blocker={useRunnerBlocker(place.runner)} action={takeOver}>
      <Field label="Session" hint="Leave it in the terminal first. It becomes a topic.">
        {(control) => (
          <select {...control} name="session" autofocus>
            {sessions.map((session) => (
              <option key={session.id} value={session.id}>
                {labelOf(session)}
              </option>
            ))}
          </select>
        )}
      </Field>
    </Form>
  )
}

function labelOf({ id, title, updatedAt = '' }: AgentSession): string {
  const at = Date.parse(updatedAt)
  return Number.isNaN(at) ? title || id : `${ageOf(at)} · ${title || id}`
}
