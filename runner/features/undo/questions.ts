// What an undo asks before it starts, and the work that is left once that is answered.

import { isForeign } from '../../../shared/features/sync/schema.ts'
import type { UndoQuestion } from '../../../shared/features/undo/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { Pair } from '../sync/index.ts'
import { ABSENT, definitionsDiffOf, differingKeys, excerptOf } from '../sync/index.ts'
import { idOf } from './image-state.ts'
import type { DefinitionChange, Work } from './turn-records.ts'
import { isKnown, isTopic } from './turn-tracker.ts'

const UNREAD = 'The image was not read during the turn, and it has this while the files do not.'

/** For a turn whose image was not read, adds each edit in the image that could be the turn's. */
export function withImageEdits(work: Work, pairs: readonly Pair[], topicId: string): Work {
  const listed = new Map(
    work.definitions.map((change) => [idOf(change.package, change.key), change]),
  )
  const suspects = pairs.flatMap((pair) => {
    const { name, image, files, agreement } = pair
    return differingKeys(image, files).flatMap((key): DefinitionChange[] => {
      const [author, version] = [pair.authorOf(key), image.versionOf(key)]
      const isEdit = version !== (agreement.of(key)?.agreed ?? ABSENT)
      const byOthers = isKnown(author)
        ? !isTopic(author, topicId)
        : isForeign({ author }, work.srcDir)
      const earlier = listed.get(idOf(name, key))
      if (!isEdit || byOthers || earlier?.own.includes(version)) return []
      return [
        {
          package: name,
          key,
          before: earlier?.before ?? { files: excerptOf(files, key) },
          own: [...(earlier?.own ?? []), version],
          others: [],
          inImage: true,
          doubt: { reason: UNREAD, diff: definitionsDiffOf(files, image, [key]) },
        },
      ]
    })
  })
  const replaced = new Set(suspects.map((change) => idOf(change.package, change.key)))
  const rest = work.definitions.filter((change) => !replaced.has(idOf(change.package, change.key)))
  return { ...work, definitions: [...rest, ...suspects] }
}

export function questionsOf({ definitions, files, beyondUndo }: Work): UndoQuestion[] {
  const ask = (kind: UndoQuestion['kind'], name: string, doubt: DefinitionChange['doubt']) =>
    doubt ? [{ kind, name, ...doubt }] : []
  return [
    ...definitions.flatMap(({ key, doubt }) => ask('definition', key, doubt)),
    ...files.flatMap(({ path, doubt }) => ask('file', path, doubt)),
    ...beyondUndo.flatMap(({ name, reason }) => ask('stays', name, { reason, diff: '' })),
  ]
}

/** The turn's own work and the changes named in `take`, and the names of those that stay. */
export function selectWork(work: Work, take?: readonly string[]): { work: Work; kept: string[] } {
  const questions = questionsOf(work)
  if (!take && questions.length > 0) {
    const cause = `It is not clear what to do with ${listNames(questions.map(({ name }) => name))}`
    const remedy = 'Choose in the web app, or with `pharo-relay sync undo`.'
    throw new Problem('conflict', `${cause}. ${questions[0]?.reason} Nothing was undone. ${remedy}`)
  }
  const taken = new Set(take)
  const choices = new Set(questions.flatMap(({ kind, name }) => (kind === 'stays' ? [] : name)))
  const strangers = [...taken].filter((name) => !choices.has(name))
  if (strangers.length > 0) {
    const cause = `${listNames(strangers)} is not among the changes to choose from`
    throw new Problem('invalid', `${cause}. Nothing was undone.`)
  }
  const definitions = work.definitions.filter(({ key, doubt }) => !doubt || taken.has(key))
  const ids = new Set(definitions.map((change) => idOf(change.package, change.key)))
  const files = work.files.filter(
    (file) => (!file.doubt || taken.has(file.path)) && file.definitions.every((id) => ids.has(id)),
  )
  const kept = questions.map(({ name }) => name).filter((name) => !taken.has(name))
  return { work: { ...work, definitions, files }, kept }
}
