import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Listing } from '../../shared/features/lifecycle/schema.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { useClient } from '../state/session.ts'
import { Failure } from '../ui/failure.tsx'
import { Icon } from '../ui/icon.tsx'

interface Props {
  runner: string
  start: string
  onPick(dir: string): void
}

/** Walks a runner's allowed directories. Opening a folder picks it. */
export function DirectoryPicker({ runner, start, onPick }: Props): VNode {
  const client = useClient()
  const listing = useSignal<Listing | undefined>(undefined)
  const error = useSignal('')
  const box = useRef<HTMLElement>(null)
  const latest = useRef(0)

  async function list(dir: string | undefined): Promise<boolean> {
    const request = ++latest.current
    try {
      const answer = await client.query(runner, 'directories', { dir })
      if (request === latest.current) [listing.value, error.value] = [answer, '']
      return true
    } catch (cause) {
      if (request === latest.current) error.value = messageOf(cause)
      return false
    }
  }

  function open(dir: string | undefined): void {
    if (dir) onPick(dir)
    // The focused button is about to be removed.
    box.current?.focus()
    void list(dir)
  }

  // What was typed may not exist yet.
  useEffect(() => void list(start).then((listed) => listed || list(undefined)), [])

  const { dir, parent, folders = [], omitted = 0 } = listing.value ?? {}
  return (
    <section ref={box} class="directory-picker" aria-label="Folders" tabIndex={-1}>
      <Failure error={error.value} />
      {dir && (
        <button
          type="button"
          class="row-button menu-item"
          aria-label={`Up from ${dir}`}
          onClick={() => open(parent)}
        >
          <strong class="truncate">{dir.split(/[\\/]/).at(-1) || dir}</strong>
          <Icon name="up" size={16} />
        </button>
      )}
      {folders.map(({ name, path }) => (
        <button key={path} type="button" class="row-button menu-item" onClick={() => open(path)}>
          <span class="truncate">{name}</span>
          <Icon name="chevron" size={16} />
        </button>
      ))}
      {dir && folders.length === 0 && <p>No folders in here.</p>}
      {omitted > 0 && <p>And {omitted} more. Type a name to use one of them.</p>}
    </section>
  )
}
