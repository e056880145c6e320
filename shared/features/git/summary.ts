import type { GitSummary } from './state.ts'

/** Such as "main · 2 uncommitted · 1 ahead". */
export function describeGit(git: GitSummary): string {
  return [git.branch ?? 'no branch', ...describeCounts(git)].join(' · ')
}

export function describeCounts({ changed, ahead, behind }: GitSummary): string[] {
  const counts = Object.entries({ uncommitted: changed, ahead, behind })
  return counts.flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []))
}
