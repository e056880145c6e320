import { useEffect, useMemo } from 'preact/hooks'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { DraftFiles } from './draft-files.ts'
import { fitForModels } from './photo.ts'

interface Attaching {
  readonly files: DraftFiles
  add(picked: FileList | null | undefined): Promise<void>
  onPaste(event: ClipboardEvent): void
}

/** The open topic's draft files. A file dropped anywhere on the page joins them. */
export function useDraftFiles(): Attaching {
  const client = useClient()
  const { topic, draft } = useOpenTopic()
  const files = useMemo(() => new DraftFiles(topic, draft), [topic, draft])

  async function add(picked: FileList | null | undefined): Promise<void> {
    const runner = client.runners.peek().find(({ id }) => id === topic.runner)
    // One at a time: a decoded photo takes a good part of a phone's memory.
    for (const file of Array.from(picked ?? [])) {
      void files.add(await fitForModels(file), runner?.maxAttachmentSize)
    }
  }

  function onPaste(event: ClipboardEvent): void {
    const data = event.clipboardData
    // Office programs copy a picture of the selection along with its text.
    const isText = data?.types.includes('text/html') && data.types.includes('text/plain')
    if (!data?.files.length || isText) return
    event.preventDefault()
    void add(data.files)
  }

  useEffect(() => {
    const unmounted = new AbortController()
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      if (event.type === 'drop') void add(event.dataTransfer.files)
    }
    addEventListener('dragover', onDrag, { signal: unmounted.signal })
    addEventListener('drop', onDrag, { signal: unmounted.signal })
    return () => {
      unmounted.abort()
      files.stopUploads()
    }
  }, [files])

  return { files, add, onPaste }
}
