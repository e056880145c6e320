import type { VNode } from 'preact'
import { Notice } from './notice.tsx'

export function Failure({ error }: { error: string | undefined }): VNode | null {
  if (!error) return null
  return (
    <Notice tone="danger" role="alert">
      {error}
    </Notice>
  )
}
