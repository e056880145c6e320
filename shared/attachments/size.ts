import type { Attachment } from '../protocol/attachment.ts'

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'kB'] : [bytes / 1024 ** 2, 'MB']
  return `${Number(amount.toFixed(1))} ${unit}`
}

export function describeSize({ blob, cutFrom }: Attachment): string {
  const size = formatSize(blob.bytes)
  return cutFrom === undefined ? size : `cut to the first ${size} of ${formatSize(cutFrom)}`
}
