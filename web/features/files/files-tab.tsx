import './files.css'
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { formatSize } from '../../../shared/attachments/size.ts'
import type { FileList, FileText } from '../../../shared/features/files/index.ts'
import { formatPathMention } from '../../../shared/features/files/mentions.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { innerLevel } from '../../state/router.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { IconButton } from '../../ui/button.tsx'
import { Icon } from '../../ui/icon.tsx'
import { Notice } from '../../ui/notice.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'

const useFiles = perTopic(() => ({
  /** The paths that were opened on the way to the one that is shown, which is the last. */
  trail: signal<readonly string[]>([]),
  search: signal(''),
  refreshes: signal(0),
}))

export function FilesTab(): VNode {
  const { trail, search } = useFiles()
  const blocker = useRunnerBlocker(useOpenTopic().topic.runner)
  const path = trail.value.at(-1)
  const text = search.value.trim()
  return (
    <>
      {path === undefined ? <SearchBar /> : <PathBar path={path} />}
      {blocker && (
        <div class="panel-notices">
          <Notice tone="warning" role="status">
            {`Files are read from the runner, so any shown may be out of date. ${blocker}`}
          </Notice>
        </div>
      )}
      {path === undefined && text ? <Matches text={text} /> : <Contents path={path ?? ''} />}
    </>
  )
}

function SearchBar(): VNode {
  const { search } = useFiles()
  return (
    <div class="files-bar files-search">
      <input
        {...VERBATIM}
        class="field-control"
        type="search"
        aria-label="Find a file"
        placeholder="Find a file"
        value={search.value}
        onInput={({ currentTarget }) => (search.value = currentTarget.value)}
      />
      <RefreshButton />
    </div>
  )
}

function PathBar({ path }: { path: string }): VNode {
  const { trail } = useFiles()
  function back(): void {
    trail.value = trail.value.slice(0, -1)
  }
  useLayoutEffect(() => {
    innerLevel.leave = back
    return () => (innerLevel.leave = undefined)
  })
  return (
    <div class="files-bar">
      <IconButton data-harmless icon="back" label="Back to the list" onClick={back} />
      <h2>{path}</h2>
      <MentionButton path={path} />
      <RefreshButton />
    </div>
  )
}

function RefreshButton(): VNode {
  const { refreshes } = useFiles()
  return <IconButton icon="refresh" label="Look again" onClick={() => refreshes.value++} />
}

function MentionButton({ path }: { path: string }): VNode {
  const add = useAddToMessage()
  const mention = formatPathMention(path)
  return <IconButton icon="at" label={`Add ${mention}`} onClick={() => add(mention)} />
}

/** Changes whenever the files are likely to have. */
function useFilesRevision(): string {
  const { dir, turn } = useOpenTopic().topic.head.value.card ?? {}
  return [dir, turn, useFiles().refreshes.value, useRevision('files')].join()
}

function Matches({ text }: { text: string }): VNode {
  const answer = useQuery('findFiles', { topic: useOpenTopic().topic.id, text }, useFilesRevision())
  return (
    <Answered answer={answer}>
      {(list) => <Paths list={list} ifEmpty="No file matches. Try fewer letters." />}
    </Answered>
  )
}

function Contents({ path }: { path: string }): VNode {
  const answer = useQuery('readPath', { topic: useOpenTopic().topic.id, path }, useFilesRevision())
  return (
    <Answered answer={answer}>
      {(found) =>
        'paths' in found ? (
          <Paths list={found} folder={path} ifEmpty="This folder is empty." />
        ) : (
          <FileView path={path} file={found} />
        )
      }
    </Answered>
  )
}

interface PathsProps {
  list: FileList
  /** The folder that is listed. Without it, each row names its own. */
  folder?: string
  ifEmpty: string
}

function Paths({ list: { paths, more }, folder, ifEmpty }: PathsProps): VNode {
  if (paths.length === 0) return <p class="panel-section hint">{ifEmpty}</p>
  return (
    <>
      <VirtualList key={folder} label="Files" items={paths}>
        {(path) => <PathRow path={path} showsFolder={folder === undefined} />}
      </VirtualList>
      {more > 0 && <p class="panel-section hint">{more} more are not listed. Find one by name.</p>}
    </>
  )
}

function PathRow({ path, showsFolder }: { path: string; showsFolder: boolean }): VNode {
  const { trail } = useFiles()
  const nameAt = path.search(/[^/]+\/?$/)
  return (
    <div class="virtual-row file-row">
      <button type="button" onClick={() => (trail.value = [...trail.value, path])}>
        <Icon name={path.endsWith('/') ? 'chevron' : 'file'} size={16} />
        <span class="truncate">{path.slice(nameAt)}</span>
        {showsFolder && <span class="hint truncate">{path.slice(0, nameAt)}</span>}
      </button>
      <MentionButton path={path} />
    </div>
  )
}

function FileView({ path, file }: { path: string; file: FileText }): VNode {
  const { text, omitted = 'Empty file', bytes } = file
  if (!text) return <p class="panel-section hint">{`${omitted} (${formatSize(bytes)})`}</p>
  // Pharo ends lines with a carriage return alone, which a browser does not break at.
  const source = text.replace(/\r\n?/g, '\n')
  return (
    <div class="panel-section panel-scroll file-text">
      <CodeBlock source={source} language={path.split('.').at(-1) ?? ''} />
    </div>
  )
}
