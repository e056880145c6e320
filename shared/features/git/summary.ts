import type { GitSummary } from './schema.ts'

/** Such as "main · 2 uncommitted · 1 ahead". */
export function describeGit({ branch, changed, ahead, behind }: GitSummary): string {
  const counts = Object.entries({ uncommitted: changed, ahead, behind })
  const said = counts.flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []))
  return [branch ?? 'no branch', ...said].join(' · ')
}
