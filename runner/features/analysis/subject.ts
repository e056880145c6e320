import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { TopicCode } from '../results/index.ts'

/** The code to analyse. */
export interface Subject {
  readonly refs: readonly CodeRef[]
  /**
   * Someone named these, so each must exist, and a class stands for its methods too. In a turn's
   * changes a class stands for its definition, and what is missing may have been removed.
   */
  readonly whole: boolean
}

/** Takes `Cart`, `Cart>>total` and `Cart class >> #new`. */
export function subjectOf(names: readonly string[], { whole }: Pick<Subject, 'whole'>): Subject {
  const refs = names.map((name): CodeRef => {
    const [, owner = '', selector] = /^(.*?)(?:>>\s*#?(.+))?$/s.exec(name.trim()) ?? []
    const className = owner.trim().replace(/\s+class$/, '')
    return { className, classSide: className !== owner.trim(), ...(selector && { selector }) }
  })
  return { refs, whole }
}

export function refuseAbsent({ whole }: Subject, absent: readonly CodeRef[]): void {
  if (!whole || absent.length === 0) return
  const names = absent.map(formatRef).join(', ')
  throw new Problem('notFound', `The image has no ${names}. Check the name, or import it.`)
}

/** The loaded packages that match `patterns`, or by default those of the topic and its folder. */
export async function loadedPackages(
  code: TopicCode,
  patterns?: readonly string[],
): Promise<string[]> {
  const wanted = patterns ?? [...code.packages, ...packagesIn((await code.folder()).srcDir)]
  return (await code.image.packages()).filter((name) => matchesAny(wanted, name)).sort()
}
