// Merges a class's own definition part by part, so that two new variables do not conflict.
import type { MergeSide } from '../../../shared/features/merge/schema.ts'
import type { Declaration } from '../../../shared/smalltalk/tonel/index.ts'
import { allKeys, mapVersions, settle, type Versions } from './three-way.ts'

type ListName = 'instVars' | 'classVars' | 'classInstVars' | 'pools'

/** `decide` is asked only if both sides changed one part, and its answer holds for those parts. */
export function mergeDeclarations(
  versions: Versions<Declaration>,
  decide: () => MergeSide,
): Declaration {
  let decided: MergeSide | undefined
  function sideFor(values: Versions<string | undefined>): MergeSide {
    const side = settle(values)
    if (side) return side
    decided ??= decide()
    return decided
  }
  /** The version to take these parts from. They depend on each other, so they stay together. */
  const sourceOf = (...parts: (keyof Declaration)[]): Declaration =>
    versions[sideFor(mapVersions(versions, (each) => parts.map((part) => each[part]).join('\n')))]

  function variables(list: ListName): readonly string[] {
    const side = settle(mapVersions(versions, (each) => each[list].join('\n')))
    if (side) return versions[side][list]
    const byName = mapVersions(versions, (each) => new Map(each[list].map(nameAndSlot)))
    return [...allKeys(byName)].flatMap((name) => {
      const slots = mapVersions(byName, (each) => each.get(name))
      const slot = slots[sideFor(slots)]
      if (slot === undefined) return []
      return slot === '' ? name : `#${name} => ${slot}`
    })
  }

  const { superclass, type } = sourceOf('superclass', 'type')
  const { traits, classTraits } = sourceOf('traits', 'classTraits')
  return {
    ...sourceOf('package', 'tag'),
    ...{ superclass, type, traits, classTraits },
    comment: sourceOf('comment').comment,
    instVars: variables('instVars'),
    classVars: variables('classVars'),
    classInstVars: variables('classInstVars'),
    pools: variables('pools'),
  }
}

/** A variable is `name`, `#name` or `#name => Slot`. */
function nameAndSlot(variable: string): [string, string] {
  const [name = '', ...slot] = variable.replace(/^#/, '').split(' => ')
  return [name, slot.join(' => ')]
}
